# Checks and tests the TypeScript client and its examples. They need Node 26 or later.

.DEFAULT_GOAL := test
ROOT := $(abspath ../../..)

.PHONY: lint test

lint: node_modules/.package-lock.json
	npx tsc

test: node_modules/.package-lock.json $(ROOT)/bin/remit
	node --test --test-timeout 120000 test/*.test.ts

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

$(ROOT)/bin/remit:
	$(MAKE) -C $(ROOT) build
