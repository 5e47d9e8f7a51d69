# uv is installed into .tools, so that Python and make are all that a fresh machine needs.
UV := .tools/bin/uv
BIN := .venv/bin
# The server runs on the newest Python, which is the quickest. Tests keep the one that .venv has. PYTHON=… overrides both.
NEWEST_PYTHON = $(or $(PYTHON),$(shell sh newest-python.sh),python3)
KEPT_PYTHON = $(or $(PYTHON),$(realpath $(BIN)/python),$(NEWEST_PYTHON))
SERVERS_PACKAGES := sync --quiet --frozen --no-dev --inexact
# The tests start hundreds of processes, and without cached bytecode each would compile every library again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile
HAS_NODE := $(and $(shell command -v node),$(shell command -v npm))
# A plug-in is a folder of integrations with its own lock file, and with the script `types`.
PLUG_INS := $(patsubst %/package-lock.json,%,$(wildcard integrations/*/package-lock.json))
NPM_CI := npm ci --ignore-scripts --prefer-offline --no-audit --no-fund
INCREMENTAL := --incremental --tsBuildInfoFile node_modules/.cache/types.json
INSTALLED := node_modules/.package-lock.json

.PHONY: serve setup test test-all lint lint-js openapi freeze bench

# A Python may be too new for some dependency.
serve: $(UV)
	$(UV) $(SERVERS_PACKAGES) --python "$(NEWEST_PYTHON)" || $(UV) $(SERVERS_PACKAGES) --python $(or $(PYTHON),python3)
	exec $(BIN)/rollbook serve $(ARGS)

setup: $(UV)
	$(UV) sync --quiet --locked --inexact --python "$(KEPT_PYTHON)"

test: lint
	$(PYTEST) -m "not long" $(ARGS)

test-all: test
	$(PYTEST) -m long $(ARGS)

lint: setup lint-js
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	@$(BIN)/rollbook openapi | cmp -s - openapi/openapi.json || { echo "openapi/openapi.json is stale: run make openapi"; exit 1; }

ifneq ($(HAS_NODE),)
lint-js: $(INSTALLED) $(PLUG_INS:=/$(INSTALLED))
	npm run --silent lint
	for folder in $(PLUG_INS); do npm --prefix $$folder run --silent types -- $(INCREMENTAL) || exit 1; done
else
lint-js:
	@test -z "$(CI)" || { echo "CI must not skip the JavaScript checks: no node or npm on PATH"; exit 1; }
	@echo "Skipped the JavaScript checks: no node or npm on PATH"
endif

# npm writes this file at the end of an install.
$(INSTALLED): package-lock.json
	$(NPM_CI)

$(PLUG_INS:=/$(INSTALLED)): %/$(INSTALLED): %/package-lock.json
	cd $* && $(NPM_CI)

openapi: setup
	$(BIN)/rollbook openapi > openapi/openapi.json

freeze: setup
	$(BIN)/python -m tests.promises.freeze

# Needs wrk. ARGS may name some of the parts, which docs/performance.md lists.
bench: $(UV)
	$(UV) sync --quiet --locked --inexact --group bench --python "$(NEWEST_PYTHON)"
	$(BIN)/python -m tests.benchmarks $(ARGS)

$(UV):
	$(or $(PYTHON),python3) -m venv .tools
	.tools/bin/pip install --quiet --disable-pip-version-check uv
