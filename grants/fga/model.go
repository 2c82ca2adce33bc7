package fga

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/openfga/go-sdk"
	"github.com/openfga/go-sdk/client"
	"github.com/openfga/language/pkg/go/transformer"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// Module is Remit's part of an authorization model, in OpenFGA's language.
//
//go:embed model.fga
var Module string

// ModelJSON gives a model that has only Remit's types.
func ModelJSON() string {
	return transformer.MustTransformDSLToJSON(strings.Replace(Module, "module remit", "model\n  schema 1.1", 1))
}

// Adopt starts using the store's model, if that has all that Remit and the catalog
// need. Only a store with no model at all is given one.
func (c *Client) Adopt(ctx context.Context, cat *catalog.Catalog) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	stored, err := c.readModel(ctx)
	if err == nil && stored == nil {
		var body client.ClientWriteAuthorizationModelRequest
		if err = json.Unmarshal([]byte(ModelJSON()), &body); err == nil && len(Mapped(cat)) == 0 {
			_, err = c.api.WriteAuthorizationModel(ctx).Body(body).Execute()
		}
		if err == nil {
			stored, err = c.readModel(ctx)
		}
	}
	if err != nil {
		return fmt.Errorf("read OpenFGA's model: %w", err)
	}
	m := (*model)(stored)
	if err := m.serves(cat); err != nil {
		return fmt.Errorf("OpenFGA's model %w. Remit does not change a model: add what `remit openfga` prints to yours", err)
	}
	c.modelID.Store(&m.Id)
	return nil
}

func (c *Client) readModel(ctx context.Context) (*sdk.AuthorizationModel, error) {
	read := c.api.ReadLatestAuthorizationModel(ctx).Execute
	if c.pinned != "" {
		read = c.api.ReadAuthorizationModel(ctx).Execute
	}
	reply, err := read()
	if err != nil {
		return nil, err
	}
	return reply.AuthorizationModel, nil
}

// Mapped lists the arguments that are objects of the operator's model.
func Mapped(cat *catalog.Catalog) (arguments []*catalog.Argument) {
	for _, t := range cat.Tools {
		for _, a := range t.Args {
			if a.OpenFGA != nil {
				arguments = append(arguments, a)
			}
		}
	}
	return arguments
}

// Types lists the types of object on which a catalog's tasks can have tuples.
func Types(cat *catalog.Catalog) []string {
	types := []string{string(grants.WholeTool), string(grants.PerValue), string(grants.Opaque)}
	for _, a := range Mapped(cat) {
		for _, container := range a.Containers() {
			types = append(types, container.Kind.ObjectType())
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

type model sdk.AuthorizationModel

func (m *model) serves(cat *catalog.Catalog) error {
	if m == nil {
		return fmt.Errorf("is missing, and the catalog maps arguments to its objects")
	}
	expiry := (*sdk.AuthorizationModel)(m).GetConditions()[condition]
	if strings.Join(strings.Fields(expiry.Expression), "") != "current_time<expires_at" || len(expiry.GetParameters()) != 2 {
		return fmt.Errorf("lacks the condition %s as Remit defines it", condition)
	}
	granted := [][2]string{{string(grants.WholeTool), grants.CanCall}, {string(grants.PerValue), grants.CanCall}, {string(grants.Opaque), grants.CanCall}}
	for _, a := range Mapped(cat) {
		if _, defined := m.takes(a.Kind.ObjectType(), a.OpenFGA.Relation); !defined {
			return fmt.Errorf("lacks the relation %s on %s, which the catalog names", a.OpenFGA.Relation, a.Kind.ObjectType())
		}
		for _, container := range a.Containers() {
			granted = append(granted, [2]string{container.Kind.ObjectType(), a.OpenFGA.In[container.KindName]})
		}
	}
	for _, g := range granted {
		if subjects, _ := m.takes(g[0], g[1]); !slices.Contains(subjects, "task with "+condition) {
			return fmt.Errorf("lacks [task with %s] in the relation %s on %s", condition, g[1], g[0])
		}
	}
	if subjects, _ := m.takes(string(grants.WholeTool), grants.CanCall); !slices.Contains(subjects, "task:*") {
		return fmt.Errorf("lacks [task:*] in the relation %s on %s", grants.CanCall, grants.WholeTool)
	}
	return nil
}

// takes lists the subjects that can be written on a relation, as the language has them.
func (m *model) takes(objectType, relation string) (subjects []string, defined bool) {
	i := slices.IndexFunc(m.TypeDefinitions, func(t sdk.TypeDefinition) bool { return t.Type == objectType })
	if i < 0 {
		return nil, false
	}
	_, defined = m.TypeDefinitions[i].GetRelations()[relation]
	about := m.TypeDefinitions[i].Metadata.GetRelations()[relation]
	for _, s := range about.GetDirectlyRelatedUserTypes() {
		text := s.Type
		if s.Wildcard != nil {
			text += ":*"
		}
		if s.GetRelation() != "" {
			text += "#" + s.GetRelation()
		}
		if s.GetCondition() != "" {
			text += " with " + s.GetCondition()
		}
		subjects = append(subjects, text)
	}
	return subjects, defined
}
