#!/usr/bin/env bash
# Each link between the project's pages leads to a file. One to a source file names what it holds.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

status=0
link='^\[(.*)\]\(([^#)]+)'
# shellcheck disable=SC2016 # the backticks are Markdown's
code='^`(.*::)?([A-Za-z_]+)`$'
while read -r page; do
  while read -r found; do
    [[ $found =~ $link ]]
    text=${BASH_REMATCH[1]} target=$(dirname "$page")/${BASH_REMATCH[2]}
    [[ -e $target ]] || { echo "$page: there is no $target" >&2 && status=1; }
    if [[ $target == *.?pp && $text =~ $code ]] && ! grep -qw "${BASH_REMATCH[2]}" "$target"; then
      echo "$page: $target has no $text" >&2
      status=1
    fi
  done < <(grep -oE '\[[^][]*\]\([^#):]+(#[^)]*)?\)' "$page")
done < <(find ./*.md docs results tools/conformance/README.md -name '*.md')
exit "$status"
