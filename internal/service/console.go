package service

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/remit/remit/api/console"
)

func (s *Service) mountConsole(now func() time.Time) {
	pages := console.Console{Broker: s.Broker, PublicURL: s.conf.PublicURL, Log: s.log}
	if s.conf.Hooks != nil {
		pages.Links = &console.Links{BaseURL: cmp.Or(s.conf.PublicURL, s.URL), Now: now}
	}
	s.Routes.Handle(console.Path+"*", pages.Handler())
	s.Routes.Handle(strings.TrimSuffix(console.Path, "/"), http.RedirectHandler(console.Path, http.StatusFound))
}
