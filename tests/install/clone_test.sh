#!/usr/bin/env bash
# Installs from a clone as the docs say, and deletes the clone before any use.
# Usage: clone_test.sh GIT_URL
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git clone -q "$1" "$work/clone"
(
  cd "$work/clone"
  tools/dev package
  cmake --install build --prefix "$work/prefix" >/dev/null
)
rm -rf "$work/clone"
"$(dirname "$0")/prefix_test.sh" "$work/prefix"
echo "What was installed works without its checkout."
