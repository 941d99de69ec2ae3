#!/bin/sh
# Get one thing that the Makefile or CI needs, unless it is there, with the package manager at hand.
set -eu

has() { command -v "$1" >/dev/null; }
fail() { echo "Error: $1" >&2; exit 1; }

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif has sudo && { [ -t 0 ] || sudo -n true 2>/dev/null; }; then
        sudo "$@"
    else
        return 1
    fi
}

apt_install() {
    has apt-get && as_root apt-get update -qq &&
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"
}

dnf_install() { has dnf && as_root dnf install -q -y "$@"; }
brew_install() { has brew && brew install "$@"; }

conda_install() {
    for tool in micromamba mamba conda; do
        if has $tool; then
            $tool create -q -y -p "$PWD/.venv/$1" --override-channels -c conda-forge "$1${2:-}"
            return
        fi
    done
    return 1
}

venv() {
    version=$(cat .python-version)
    if "$PYTHON" -c 'import ensurepip' 2>/dev/null; then
        "$PYTHON" -m venv .venv
    elif has uv; then
        uv venv --quiet --seed --allow-existing --python "$PYTHON" .venv
    elif has "$PYTHON" && apt_install "python$version-venv"; then
        # Debian ships the part of venv that installs pip as a package of its own.
        "$PYTHON" -m venv .venv
    elif conda_install python "=$version"; then
        .venv/python/bin/python -m venv .venv
    else
        fail "Python $version is needed, with its venv module. Install it or uv, or name it: make PYTHON=/path/to/python"
    fi
}

has_postgresql() {
    .venv/bin/python -c 'from newsmonitor.postgres import installations; exit(not installations())'
}

postgresql() {
    [ -z "${DATABASE_URL:-}" ] || return 0
    has_postgresql && return
    echo "Installing PostgreSQL"
    { brew_install postgresql@17 || apt_install postgresql || dnf_install postgresql-server postgresql-contrib; } || true
    # The system's may be too old, or closed to this user.
    has_postgresql || conda_install postgresql ||
        fail "PostgreSQL 15 or newer is needed. Run: sudo apt-get install postgresql"
}

chromium() {
    has chromedriver && return
    echo "Installing Chromium for the browser tests"
    apt_install chromium chromium-driver || dnf_install chromium chromedriver ||
        brew_install --cask google-chrome chromedriver ||
        echo "The browser tests need Chromium. Run: sudo apt-get install chromium-driver" >&2
}

system() {
    has make && has msgfmt && has ps && return
    apt_install make gettext procps ca-certificates ||
        fail "Run: sudo apt-get install make gettext procps"
}

"$1"
