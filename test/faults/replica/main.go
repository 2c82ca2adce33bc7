// Replica is `remit serve` on a clock that is off, for the fault test:
//
//	replica CONFIG SKEW
package main

import (
	"cmp"
	"context"
	"log"
	"log/slog"
	"os"
	"time"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/service"
)

func main() {
	conf, err := config.Load(os.Args[1])
	skew, badSkew := time.ParseDuration(os.Args[2])
	if err := cmp.Or(err, badSkew); err != nil {
		log.Fatal(err)
	}
	s, err := service.Open(context.Background(), conf, slog.New(slog.NewTextHandler(os.Stderr, nil)), func(parts *broker.Parts) {
		parts.Now = func() time.Time { return time.Now().Add(skew) }
	})
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(s.Run(context.Background()))
}
