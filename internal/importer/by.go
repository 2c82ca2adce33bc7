package importer

import (
	"strings"
)

// vouchedFields gives the fields of a record that a `where` may read: its state, and the names
// that only members can give to it or to what holds it. A title that anyone can write is not among them.
func (r record) vouchedFields() (paths []string) {
	// Only a record in a list is one among others, and only there are its fields found from $.
	if r.untrusted || !strings.HasSuffix(r.path, "[*]") {
		return nil
	}
	for _, name := range r.schema.Properties() {
		field := newArgument(name, name, r.schema.Property(name), false)
		switch {
		case !plainKey.MatchString(name):
		case isNameField(name) && namedByMembers[r.kind], stateNames[field.name] && !field.hasType("object"):
			paths = append(paths, "$."+name)
		case namedByMembers[singular(field.name)]:
			paths = append(paths, field.nameFields()...)
		}
	}
	return paths
}

func isNameField(name string) bool { return name == "name" || name == "title" }

// nameFields gives the paths of the names inside a field that holds an object, or a list of them.
func (a *argument) nameFields() (paths []string) {
	path, object := "$."+a.Path, a.schema
	if a.List {
		path, object = path+"[*]", a.schema.Items()
	}
	for _, name := range object.Properties() {
		if isNameField(name) {
			paths = append(paths, path+"."+name)
		}
	}
	return paths
}

// filteredFields stands in for [record.vouchedFields] when a schema does not describe a
// listed record. A tool that filters by state or labels is taken to return them.
func (t *tool) filteredFields(kind string) (paths []string) {
	if t.verb == "create" {
		return nil
	}
	if namedByMembers[kind] {
		paths = append(paths, "$.name")
	}
	for _, a := range t.args {
		switch {
		case stateNames[a.Path]:
			paths = append(paths, "$."+a.Path)
		case a.Path == "labels":
			paths = append(paths, "$.labels[*].name")
		}
	}
	return paths
}
