# `make help` lists the targets. They need Go; `make test` also needs a C compiler, for the race detector.

GOLANGCI_LINT = github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
OPENFGA = github.com/openfga/openfga/cmd/openfga@v1.23.1
NATS_SERVER = github.com/nats-io/nats-server/v2@v2.15.4
# It runs `go test`, and ends by listing each skipped test with its reason.
TEST = go run gotest.tools/gotestsum@v1.13.0 --
PURE = ./grants ./grants/canon ./grants/catalog ./grants/disk ./grants/english ./grants/pattern ./grants/query ./broker/task ./approvals/terminal \
	./internal/display ./internal/document ./internal/group
INSTALL = GOBIN="$(CURDIR)/bin" CGO_ENABLED=0 go install
BENCHMARK = go test ./test/bench -run '^$$' -benchtime 1x -timeout 2h -bench
STACK = bin/remit bin/openfga bin/nats-server
# The prompt reaches the demo as text, whatever make or the shell would read into it.
override DEMO_PROMPT := $(if $(filter command line,$(origin PROMPT)),$(value PROMPT))
export DEMO_PROMPT
unexport PROMPT

.PHONY: help build bin/remit demo demo-browser test test-quick test-model test-clients test-hosts stack test-stack test-faults test-guards lint lint-clients bench bench-stack bench-ways bench-console bench-questions fuzz release

help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  %-16s %s\n", $$1, $$2}' Makefile

build: bin/remit ## Build bin/remit. The first build takes a few minutes.

demo: bin/remit ## Watch a real model stop a hijacked agent. PROMPT="..." gives it your own prompt.
	@CGO_ENABLED=0 go run ./examples/demo -- "$$DEMO_PROMPT"

demo-browser: bin/remit ## The demo, with you answering in the console.
	@CGO_ENABLED=0 go run ./examples/demo --browser -- "$$DEMO_PROMPT"

test: bin/remit ## Run the tests, on real SQLite, OpenFGA and NATS, with the race detector. Chromium adds the console's.
	$(TEST) -race -timeout 30m ./...

test-quick: ## Test the pure packages, in seconds. It starts no server.
	go test -count 1 $(PURE)

test-model: bin/remit ## Run the tests that need the local model (a 3.4 GB download, once).
	CGO_ENABLED=0 go run ./examples/demo/withmodel go test -p 1 -count 1 -timeout 40m -run TestRealModel ./intent ./examples/demo

test-clients: bin/remit ## Test the Python and TypeScript clients, and the gateway with other makers' programs. Needs Python 3.15 and Node 26.
	$(MAKE) -C api/client/python test
	$(MAKE) -C api/client/typescript test
	$(MAKE) -C test/interop test

test-hosts: bin/remit bin/hosts/package-lock.json ## Run Claude Code, Codex and Gemini CLI under Remit's hooks, with scripted models. Needs Node 26.
	$(TEST) -count 1 -tags hosts ./test/hosts/...

stack: $(STACK) ## Run two replicas on PostgreSQL, OpenFGA and NATS, without Docker. Needs PostgreSQL installed.
	deploy/stack.sh

test-stack: $(STACK) bin/oidcprovider/provider.js ## Run the tests that need that stack, and a short fault test. Needs Chromium and Node 26.
	deploy/stack.sh sh -ec '\
		$(TEST) -race -count 1 ./grants/fga/... ./broker/store ./internal/service ./test/channels ./examples/domain; \
		REMIT_TEST_PARTS=postgres,openfga $(TEST) -race -count 1 ./broker; \
		REMIT_TEST_PARTS=postgres $(TEST) -race -count 1 ./broker; \
		REMIT_TEST_PARTS=cluster $(TEST) -count 1 ./api/console -skip "Axe|DoubleTap|WhomEachProvider|AnAccount"; \
		$(TEST) -count 1 ./test/faults'

test-faults: $(STACK) ## Run 10,000 tasks on three replicas while things break. SEED=N changes the faults.
	deploy/stack.sh go test -v -count 1 -timeout 1h -run TestTheLawsHold ./test/faults -tasks 10000 -clients 64 -seed $(or $(SEED),1)

test-guards: $(STACK) ## Show that the fault test fails when any one guard is taken out.
	deploy/stack.sh go test -v -count 1 -timeout 1h -run WithoutEachGuard ./test/faults -guards

lint: ## Run go vet and golangci-lint.
	go vet ./...
	go run $(GOLANGCI_LINT) run

lint-clients: ## Run ruff, mypy and tsc.
	$(MAKE) -C api/client/python lint
	$(MAKE) -C api/client/typescript lint
	$(MAKE) -C test/interop lint

bench: bin/remit bin/openfga ## Time the single binary beside stock OpenFGA. BENCH=Scale, OwnTargets, Expiry, Start or Soak runs another.
	$(BENCHMARK) '$(or $(BENCH),SingleBinary)'

bench-stack: $(STACK) ## Time checks and a mass expiry on PostgreSQL.
	deploy/stack.sh $(BENCHMARK) '$(or $(BENCH),Postgres)'

bench-ways: bin/remit ## Time the gateway and the other ways in.
	go test -run '^$$' -bench . ./api ./api/gateway
	$(MAKE) -C api/client/python bench

bench-console: ## Time the console with 100,000 tasks stored. Needs Chromium.
	go test -run '^$$' -bench Console -benchtime 30x -timeout 1h ./api/console

bench-questions: bin/remit bin/hosts/package-lock.json ## Count the questions of ten coding tasks in Claude Code, with and without Remit.
	go test -v -count 1 -tags hosts ./test/hosts -run HalfAsOften -questions

# Go sometimes reports the end of the time as a failure.
fuzz: ## Fuzz each parser for FUZZTIME (10s).
	@git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		out=$$(go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(or $(FUZZTIME),10s) -fuzzminimizetime 3s "./$$(dirname "$$file")" 2>&1) \
		|| echo "$$out" | grep -q '^    context deadline exceeded$$' || { echo "$$out"; exit 1; }; echo "ok $$name"; done

release: ## Build archives for Linux and macOS into bin/release. PLATFORMS=linux/amd64 builds fewer.
	deploy/release.sh $(or $(PLATFORMS),linux/amd64 linux/arm64 darwin/amd64 darwin/arm64)

bin/remit:
	CGO_ENABLED=0 go build -o $@ ./cmd/remit

bin/openfga:
	$(INSTALL) $(OPENFGA)

bin/nats-server:
	$(INSTALL) $(NATS_SERVER)

# Claude Code's script only links its program.
bin/hosts/package-lock.json: test/hosts/package.json test/hosts/package-lock.json
	rm -rf $(@D) && mkdir -p $(@D) && cp $^ $(@D)
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error \
		&& node node_modules/@anthropic-ai/claude-code/install.cjs || { rm -f package-lock.json; exit 1; }

bin/oidcprovider/provider.js: $(wildcard test/oidcprovider/*.js*)
	rm -rf $(@D) && mkdir -p $(@D) && cp $^ $(@D)
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error || { rm -f provider.js; exit 1; }

# With this there, `make test` also checks the console's accessibility.
bin/axe:
	npm install --prefix $@ --no-audit --no-fund --ignore-scripts --save-exact axe-core@4.14.1
