package console

import (
	"cmp"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/remit/remit/api/status"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/internal/display"
)

// pages holds each page by its name, parsed with the parts that they share.
var pages = sync.OnceValue(func() map[string]*template.Template {
	shared := template.Must(template.New("").Funcs(formats).ParseFS(files, "templates/_*.html"))
	names, _ := fs.Glob(files, "templates/[a-z]*.html") // The pattern is sound.
	parsed := map[string]*template.Template{}
	for _, file := range names {
		name := strings.TrimSuffix(strings.TrimPrefix(file, "templates/"), ".html")
		parsed[name] = template.Must(template.Must(shared.Clone()).ParseFS(files, file))
	}
	return parsed
})

// page is what a handler says of its page, besides the data.
type page struct {
	Name, Title string
	// Status is 200 unless set.
	Status int
	// Live has the browser keep the page current.
	Live bool
}

// frame is what the layout needs.
type frame struct {
	page
	Data         any
	Person       string
	Admin        bool
	HasAccounts  bool
	Proof        string
	Now          time.Time
	ShadowAll    bool
	ShadowAgents []string
}

// show passes the whole page through [display.ProseLines], so that no template can forget to. A target
// needs `visible` too. A form's value that may hold such characters must be URL-encoded.
func (c Console) show(v *visit, p page, data any) error {
	f := frame{page: p, Data: data, Person: v.person.Name, Admin: v.person.Role == auth.Admin, Proof: v.proof(), Now: time.Now()}
	f.ShadowAll, f.ShadowAgents = c.Broker.Rules().Ceilings.Shadowed()
	f.HasAccounts = len(c.Broker.Rules().Catalog.Accounts()) > 0
	var html strings.Builder
	if err := pages()[p.Name].ExecuteTemplate(&html, "layout", f); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(cmp.Or(p.Status, http.StatusOK))
	_, _ = io.WriteString(v.w, display.ProseLines(html.String())) // The browser may have left.
	return nil
}

var failures = map[int]string{
	http.StatusForbidden:           "You can’t do that",
	http.StatusNotFound:            "Not found",
	http.StatusConflict:            "Your answer came too late",
	http.StatusServiceUnavailable:  "Remit is having trouble",
	http.StatusInternalServerError: "Something went wrong",
}

func (c Console) fail(v *visit, err error) {
	p := status.Logged(c.Log, err)
	if err := c.show(v, page{Name: "error", Title: cmp.Or(failures[p.Status], "That didn’t work"), Status: p.Status}, p); err != nil {
		http.Error(v.w, status.Logged(c.Log, err).Detail, http.StatusInternalServerError)
	}
}
