#!/usr/bin/env bash
# The work from which the compiler learns what is hot: small clusters, the fuzzer, and a large one.
# Usage: run.sh HIGHWATER
set -euo pipefail

program=$(realpath "$1")
here=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Exit status 1 is a finding or a failed expectation, which trains it as well.
play() {
  "$program" "$@" >output 2>&1 || (($? == 1)) || { cat output >&2 && false; }
}

echo "Playing scenarios for the profile." >&2
for scenario in "$here"/../../scenarios/*/*.json "$here"/*.json; do
  play run "$scenario"
done
# One job, since the counters are not atomic. No benchmark uses this seed.
play fuzz --seed 100 --runs 1500 --jobs 1 --with proposed --keep-going
