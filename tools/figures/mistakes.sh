#!/usr/bin/env bash
# Tests the fuzzer and the audit: plants the mistakes of mistakes.txt in a temporary copy of the
# source, and fuzzes each in turn. Prints results/mistakes.md, and fails if one is not caught.
#
#   mistakes.sh [PATTERN]   only the mistakes whose names match
#   mistakes.sh --check     only checks that each still fits the source
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=tools/figures/json.sh
source tools/figures/json.sh
# shellcheck source=tools/figures/plant.sh
source tools/figures/plant.sh

check_fit
[[ ${1:-} != --check ]] || exit 0
plant highwater

cat <<END
# Planted mistakes

Would the fuzzer and the audit notice a bug that nobody knows of? Each mistake below is made in a
temporary copy of the source, and searched for with \`fuzz --with proposed --find violation --time 60s\`
on $(getconf _NPROCESSORS_ONLN) cores. It counts as caught only if the shrunk scenario shows no violation without the mistake.
Seconds include shrinking. \`tools/figures/mistakes.sh\` writes this page.

| Mistake | Caught as | Runs | Seconds | Faults |
|---|---|---|---|---|
END

missed=0
for ((at = 0; at < ${#edits[@]}; at += 4)); do
  [[ ${edits[at]} =~ ${1:-.} ]] || continue
  json=$(MISTAKE=$at build/highwater fuzz --with proposed --find violation --time 60s --json 2>/dev/null) || true
  kind=$(finding_field kind "$json") faults=$(finding_field faults "$json")
  if [[ -z $kind ]] ||
    [[ $(field verdict "$(build/highwater run "$(finding_field file "$json")" --json 2>/dev/null)") != *-loss ]]; then
    kind="**not caught**" faults="" missed=$((missed + 1))
  fi
  echo "| ${edits[at]} | $kind | $(field runs "$json") | $(seconds_in "$json") | $faults |"
done
((missed == 0))
