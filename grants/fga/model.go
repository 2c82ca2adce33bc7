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
	stored, err := c.readOrWriteModel(ctx, cat)
	if err != nil {
		return fmt.Errorf("read OpenFGA's model: %w", err)
	}
	m := (*model)(stored)
	if err := m.checkSupports(cat); err != nil {
		return fmt.Errorf("OpenFGA's model %w. Remit does not change a model: add what `remit openfga` prints to yours", err)
	}
	c.modelID.Store(&m.Id)
	if c.engine != nil {
		return nil
	}
	return c.checkVersion()
}

// readOrWriteModel gives a store that has no model Remit's own, unless the catalog
// needs types that only the operator can define. In that case the model is nil.
func (c *Client) readOrWriteModel(ctx context.Context, cat *catalog.Catalog) (*sdk.AuthorizationModel, error) {
	stored, err := c.readModel(ctx)
	if err != nil || stored != nil || len(Mapped(cat)) > 0 {
		return stored, err
	}
	var body client.ClientWriteAuthorizationModelRequest
	if err := json.Unmarshal([]byte(ModelJSON()), &body); err != nil {
		return nil, err
	}
	if _, err := c.api.WriteAuthorizationModel(ctx).Body(body).Execute(); err != nil {
		return nil, err
	}
	return c.readModel(ctx)
}

func (c *Client) readModel(ctx context.Context) (*sdk.AuthorizationModel, error) {
	read := c.api.ReadLatestAuthorizationModel(ctx).Execute
	if c.pinnedModel != "" {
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

// checkSupports says what the model lacks for Remit and a catalog. Its error reads on from the words "the model".
func (m *model) checkSupports(cat *catalog.Catalog) error {
	if m == nil {
		return fmt.Errorf("is missing, and the catalog maps arguments to its objects")
	}
	expiry := (*sdk.AuthorizationModel)(m).GetConditions()[expiryCondition]
	if strings.Join(strings.Fields(expiry.Expression), "") != "current_time<expires_at" || len(expiry.GetParameters()) != 2 {
		return fmt.Errorf("lacks the condition %s as Remit defines it", expiryCondition)
	}
	type grantable struct{ objectType, relation string }
	granted := []grantable{{string(grants.WholeTool), grants.CanCall}, {string(grants.PerValue), grants.CanCall}, {string(grants.Opaque), grants.CanCall}}
	for _, a := range Mapped(cat) {
		if _, defined := m.subjectsOf(a.Kind.ObjectType(), a.OpenFGA.Relation); !defined {
			return fmt.Errorf("lacks the relation %s on %s, which the catalog names", a.OpenFGA.Relation, a.Kind.ObjectType())
		}
		for _, container := range a.Containers() {
			granted = append(granted, grantable{container.Kind.ObjectType(), a.OpenFGA.In[container.KindName]})
		}
	}
	for _, g := range granted {
		if subjects, _ := m.subjectsOf(g.objectType, g.relation); !slices.Contains(subjects, "task with "+expiryCondition) {
			return fmt.Errorf("lacks [task with %s] in the relation %s on %s", expiryCondition, g.relation, g.objectType)
		}
	}
	if subjects, _ := m.subjectsOf(string(grants.WholeTool), grants.CanCall); !slices.Contains(subjects, "task:*") {
		return fmt.Errorf("lacks [task:*] in the relation %s on %s", grants.CanCall, grants.WholeTool)
	}
	return nil
}

// subjectsOf lists the subjects that can be written on a relation, spelt as in OpenFGA's language.
func (m *model) subjectsOf(objectType, relation string) (subjects []string, defined bool) {
	i := slices.IndexFunc(m.TypeDefinitions, func(t sdk.TypeDefinition) bool { return t.Type == objectType })
	if i < 0 {
		return nil, false
	}
	_, defined = m.TypeDefinitions[i].GetRelations()[relation]
	metadata := m.TypeDefinitions[i].Metadata.GetRelations()[relation]
	for _, s := range metadata.GetDirectlyRelatedUserTypes() {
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
