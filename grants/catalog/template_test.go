package catalog

import (
	"slices"
	"strings"
	"testing"
)

func TestAnUpstreamReadsEveryVariableThatItRefersTo(t *testing.T) {
	web := Upstream{URL: "https://${LOGIN}:${PASSWORD}@example.com:${PORT:-443}/$${TEXT}", Headers: []string{"X-Key=$KEY", "X-Own=a ${OWN_{USER}}"}}
	command := Upstream{Command: []string{"x", "--key=${FLAG}", "$BARE"}, Env: []string{"A", "B=$C", "D=${E}/${USER}", "F=$${G}"}}
	if got, want := web.Variables(), []string{"KEY", "OWN_*", "LOGIN", "PASSWORD", "PORT"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := command.Variables(), []string{"A", "C", "E", "USER", "FLAG"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !web.Reads("OWN_ANN") || web.Reads("TEXT") || !web.NamesUser() || command.NamesUser() || web.Validate() != nil || command.Validate() != nil {
		t.Error("a user's variable is missed, or ${USER} is taken for a user")
	}
}

func TestAUsersNameCannotReachAnothersVariable(t *testing.T) {
	u := Upstream{URL: "https://example.com", Headers: []string{"X-Key=${KEY_{user}}"}}
	for _, user := range []string{"ann}", "ann:-", "x}${KEY_ann"} {
		if filled, err := u.For(user); err == nil {
			t.Errorf("%q got %q", user, filled.Headers)
		}
	}
}

func TestFaultySettingsOfAnUpstreamAreNamed(t *testing.T) {
	const site = "https://example.com"
	for want, u := range map[string]Upstream{
		"command[1]: write ${NAME}":        {Command: []string{"x", "${OPEN"}},
		"env[0]: write ${NAME}":            {Command: []string{"x"}, Env: []string{"A=${input:key}"}},
		"headers: this is for a url":       {Command: []string{"x"}, Headers: []string{"A=b"}},
		"transport: write sse":             {URL: site, Transport: "ws"},
		"headers[0]: write Name=text":      {URL: site, Headers: []string{"X-Key: a"}},
		"headers[0]: write ${VARIABLE}":    {URL: site, Headers: []string{"Authorization=Bearer $TOKEN"}},
		"headers[0]: a header cannot hold": {URL: site, Headers: []string{"A=b\r\nC: d"}},
		"headers[0]: token_env and oauth":  {URL: site, TokenEnv: "T", Headers: []string{"authorization=x"}},
		"url: must be an http":             {URL: "ftp://${HOST}"},
		"url: write ${NAME}":               {URL: "${A:-${B}}"},
	} {
		if err := u.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzEscapedTextComesBackWhole(f *testing.F) {
	for _, seed := range []string{"", "a${B}c", "${A:-b}", "$${", "$$${A}", "${"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Pieces(text)
		pieces, err := Pieces(strings.ReplaceAll(text, "${", "$${"))
		var got strings.Builder
		for _, p := range pieces {
			got.WriteString(p.Variable + p.Text)
		}
		if err != nil || got.String() != text {
			t.Errorf("got %q, %v", &got, err)
		}
	})
}
