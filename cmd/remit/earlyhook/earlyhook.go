// Package earlyhook serves `remit hook` as soon as it is initialised, and ends the program.
//
// A hook runs around every tool call, and the program's other packages take some 40 ms to initialise.
// Go takes packages in the order of their paths as their imports become ready, so this one comes before the slow ones.
package earlyhook

import (
	"os"

	"github.com/remit/remit/internal/hookclient"
)

func init() {
	if args := os.Args[1:]; hookclient.IsHook(args) {
		os.Exit(hookclient.Main(args))
	}
}
