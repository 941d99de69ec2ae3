# Paths are relative and recipes use `exec`, so that spaces are safe and signals reach the server.
# onnxruntime and orjson have no build for a newer Python yet.
PYTHON ?= python$(shell cat .python-version)
# Not from the environment, where some shells set HOST to the name of the machine.
HOST =
BIN = .venv/bin
PIP = $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: install run test lint

install: .venv/installed
	@scripts/provide.sh postgresql

run: install
	@exec $(BIN)/newsmonitor start $(if $(HOST),--host $(HOST)) $(if $(PORT),--port $(PORT))

test: .venv/installed .venv/installed-dev
	@DATABASE_URL= scripts/provide.sh postgresql
	@scripts/provide.sh chromium
	@exec $(BIN)/python -m pytest $(ARGS)

lint: install .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/newsmonitor makemigrations --check --dry-run

.venv/created:
	@PYTHON="$(PYTHON)" scripts/provide.sh venv
	@touch $@

.venv/installed: pyproject.toml requirements.txt | .venv/created
	@echo "Installing newsmonitor into .venv"
	@$(PIP) --editable .
	@touch $@

.venv/installed-dev: requirements-dev.txt | .venv/installed
	@echo "Installing the test tools into .venv"
	@$(PIP) --requirement requirements-dev.txt
	@touch $@
