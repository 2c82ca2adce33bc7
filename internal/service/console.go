package service

import (
	"net/http"
	"strings"

	"github.com/remit/remit/api/console"
)

func (s *Service) mountConsole() {
	pages := console.Console{Broker: s.Broker, PublicURL: s.conf.PublicURL, Log: s.log}.Handler()
	s.Routes.Handle(console.Path+"*", pages)
	s.Routes.Handle(strings.TrimSuffix(console.Path, "/"), http.RedirectHandler(console.Path, http.StatusFound))
}
