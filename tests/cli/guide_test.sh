#!/usr/bin/env bash
# Runs each command of the operator's guides, which must print the lines that the guide shows below
# it. Usage: guide_test.sh PATH_TO_HIGHWATER
docs=$(realpath "$(dirname "$0")/../../docs")

# shellcheck source-path=SCRIPTDIR source=helpers.sh
source "$(dirname "$0")/helpers.sh"

cp "$docs"/example/* .
PATH=$(dirname "$program"):$PATH
fence='```'
commands=0
# Without -r, read joins a line that ends in a backslash to the next, as a shell does.
# shellcheck disable=SC2162
while IFS= read line; do
  if [[ $line == '$ '* ]]; then
    last=${line#'$ '}
    out=$(bash -c "$last" 2>&1 </dev/null) || (($? == 1)) || fail "$out"
    commands=$((commands + 1))
  elif [[ $line != "$fence"* && $line != '...' ]]; then
    prints "$line"
  fi
done < <(sed -n "/^${fence}console\$/,/^$fence\$/p" "$docs/your-cluster.md" "$docs/failover.md")

((commands >= 3 && failures == 0))
