# Tests the gateway, `remit run` and `remit bridge` with other makers' clients and servers.
# They need Go, Python 3.15 or later and Node 26 or later.

.DEFAULT_GOAL := test
include ../../api/client/python/venv.mk

NODE := $(TOOLS)/node
SERVERS := $(TOOLS)/servers/installed $(TOOLS)/servers-sdk1/installed
SCRIPTS := $(wildcard *.mjs)
SOURCES = . $(ROOT)/examples/gateway

.PHONY: lint test

lint: $(VENV)/installed
	$(RUFF) check $(SOURCES)
	$(RUFF) format --check $(SOURCES)
	for script in $(SCRIPTS); do node --check $$script || exit; done

test: $(VENV)/installed $(ROOT)/bin/remit $(addprefix $(NODE)/,$(SCRIPTS)) $(TOOLS)/conformance-server $(SERVERS)
	$(PYTHON) -m pytest -q $(ARGS)
	cd $(ROOT) && REMIT_TEST_SERVERS=$(abspath $(TOOLS)) go test -count 1 ./cmd/remit -run TestScripts/real_

$(NODE)/installed: package.json package-lock.json
	mkdir -p $(NODE)
	cp $^ $(NODE)
	cd $(NODE) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@

# The packs' Python servers. Those that need version 1 of the SDK have an environment of their own.
$(SERVERS): $(TOOLS)/%/installed: %.txt
	python3 -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile -r $<
	touch $@

# Node finds a script's imports beside the script.
$(NODE)/%.mjs: %.mjs $(NODE)/installed
	cp $< $@

# The Go SDK's server has the tools that the conformance suite calls.
$(TOOLS)/conformance-server: $(ROOT)/go.mod
	CGO_ENABLED=0 go build -o $@ github.com/modelcontextprotocol/go-sdk/conformance/everything-server
