# `make help` lists the targets. They need Go; `make test` also needs a C compiler, for the race detector.

GOLANGCI_LINT = github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
OPENFGA = github.com/openfga/openfga/cmd/openfga@v1.23.0
# The prompt reaches the demo as text, whatever make or the shell would read into it.
override DEMO_PROMPT := $(if $(filter command line,$(origin PROMPT)),$(value PROMPT))
export DEMO_PROMPT
unexport PROMPT

.PHONY: help build demo test test-model lint bench fuzz

help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  %-16s %s\n", $$1, $$2}' Makefile

build: ## Build bin/remit. The first build takes a few minutes.
	CGO_ENABLED=0 go build -o bin/remit ./cmd/remit

demo: build ## Watch a real model stop a hijacked agent. PROMPT="..." gives it your own prompt.
	@CGO_ENABLED=0 go run ./examples/demo -- "$$DEMO_PROMPT"

test: ## Run the tests, on real SQLite, OpenFGA and NATS, with the race detector.
	go test -race -timeout 30m ./...

test-model: ## Run the tests that need the local model (a 3.4 GB download, once).
	CGO_ENABLED=0 go run ./examples/demo/withmodel go test -p 1 -count 1 -timeout 40m -run TestRealModel ./intent/... ./examples/demo

lint: ## Run go vet and golangci-lint.
	go vet ./...
	go run $(GOLANGCI_LINT) run

bench: build bin/openfga ## Time Remit beside stock OpenFGA.
	CGO_ENABLED=0 go run ./cmd/remit/bench

fuzz: ## Fuzz each parser for FUZZTIME (10s).
	@git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(or $(FUZZTIME),10s) "./$$(dirname "$$file")" || exit; done

bin/openfga:
	GOBIN="$(CURDIR)/bin" CGO_ENABLED=0 go install $(OPENFGA)
