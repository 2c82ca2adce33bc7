package auth_test

import (
	"testing"

	"github.com/remit/remit/broker/auth"
)

func TestASessionStandsOnlyWhileTheConfigGivesItsRole(t *testing.T) {
	admin := auth.Principal{Name: "anne", Role: auth.Admin, Issuer: "https://a.example", Groups: []string{"ops"}}
	for config, want := range map[*auth.OIDC]bool{
		{Issuer: "https://a.example", AdminGroups: []string{"ops"}}: true,
		{Issuer: "https://a.example", Admins: []string{"anne"}}:     true,
		{Issuer: "https://a.example", Admins: []string{"bob"}}:      false,
		{Issuer: "https://b.example", Admins: []string{"anne"}}:     false,
		nil: false,
	} {
		if config.Holds(admin) != want {
			t.Errorf("%+v: want %v", config, want)
		}
	}
}
