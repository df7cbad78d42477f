#!/usr/bin/env bash
# Installs the packages of the lock file, unless they are there.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

cmp -s package-lock.json node_modules/.installed-lock.json && exit
npm ci --ignore-scripts --loglevel=error >&2
cp package-lock.json node_modules/.installed-lock.json
