# Lints, tests and times the Python client and its examples. They need Python 3.15 or later.

.DEFAULT_GOAL := test
include venv.mk

SOURCES = . $(addprefix $(ROOT)/examples/,python langchain openai-agents)

.PHONY: lint test bench

lint: $(VENV)/installed
	$(RUFF) check $(SOURCES)
	$(RUFF) format --check $(SOURCES)
	$(PYTHON) -m mypy --cache-dir $(TOOLS)/mypy

test: $(VENV)/installed $(ROOT)/bin/remit
	$(PYTHON) -m pytest -q

bench: $(VENV)/installed $(ROOT)/bin/remit
	$(PYTHON) tests/bench.py
