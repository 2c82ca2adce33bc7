package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/remit/remit/intent/model"
)

func TestTheDemoPicksOnlyAModelThatIsObvious(t *testing.T) {
	usual := model.Default()
	for _, c := range []struct{ listed, named, want, effort string }{
		{listed: `{"id":"whisper"},{"id":"` + usual.Name + `"}`, want: usual.Name, effort: usual.ReasoningEffort},
		{listed: `{"id":"lone"}`, want: "lone"},
		{listed: `{"id":"whisper"},{"id":"costly"}`, named: "costly", want: "costly"},
		{named: usual.Name, want: usual.Name, effort: usual.ReasoningEffort},
		{listed: `{"id":"whisper"},{"id":"costly"}`},
		{},
	} {
		endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"data":[%s]}`, c.listed)
		}))
		got, err := usersModel(t.Context(), endpoint.URL, "", c.named)
		endpoint.Close()
		asksForAName := err != nil && strings.Contains(err.Error(), "OPENAI_MODEL")
		if got.Name != c.want || got.ReasoningEffort != c.effort || asksForAName != (c.want == "") {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
}
