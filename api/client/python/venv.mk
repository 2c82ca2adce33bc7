# The virtual environment that the Python client's tests and the interop tests share.

CLIENT := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
ROOT := $(abspath $(CLIENT)/../../..)
# Go's tools skip a folder whose name starts with an underscore.
TOOLS := $(ROOT)/bin/_clients
VENV := $(TOOLS)/venv
PYTHON := $(VENV)/bin/python
RUFF := $(VENV)/bin/ruff --config $(CLIENT)/ruff.toml
export RUFF_NO_CACHE = true

$(VENV)/installed: $(CLIENT)/requirements-dev.txt $(CLIENT)/pyproject.toml
	python3 -m venv $(VENV)
	$(PYTHON) -m pip install --quiet --disable-pip-version-check --no-compile -r $(CLIENT)/requirements-dev.txt
	$(PYTHON) -m pip install --quiet --disable-pip-version-check --no-build-isolation -e '$(CLIENT)[langchain,openai-agents]'
	touch $@

$(ROOT)/bin/remit:
	$(MAKE) -C $(ROOT) build
