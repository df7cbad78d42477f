#!/usr/bin/env bash
# Tests the fuzzer and the audit: makes each mistake of mistakes.txt in a temporary copy of the
# source, and fuzzes it. Prints results/mistakes.md, and fails if one is not caught.
#
#   mistakes.sh [PATTERN]   only the mistakes whose names match
#   mistakes.sh --check     only checks that each, and each of patches.txt, still fits the source
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=tools/figures/json.sh
source tools/figures/json.sh
# shellcheck source=tools/figures/copy.sh
source tools/figures/copy.sh

read_edits tools/figures/mistakes.txt
read_edits tools/figures/patches.txt
[[ ${1:-} != --check ]] || exit 0

# Kafka's own bugs would be found first.
enter_copy -O1
for ((at = 0; at < ${#edits[@]}; at += 4)); do apply_edit "$at"; done
read_edits tools/figures/mistakes.txt
build_copy
cp build/highwater sound

cat <<END
# Planted mistakes

Written by \`tools/figures/mistakes.sh\`. Each mistake is made in a temporary copy of the source
that has [Kafka's own bugs fixed](fuzzing.md#kafka-44-with-its-bugs-fixed). That is built
with \`-O1\`, and searched with \`fuzz --find violation --time 60s\` on $(getconf _NPROCESSORS_ONLN) cores. It counts as
caught only if the shrunk scenario shows no violation without the mistake. Times include shrinking.

| Mistake | Caught as | Runs | Seconds | Faults |
|---|---|---|---|---|
END

missed=0
for ((at = 0; at < ${#edits[@]}; at += 4)); do
  name=${edits[at]} file=${edits[at + 1]}
  [[ $name =~ ${1:-.} ]] || continue
  original=$(<"$file")
  apply_edit "$at"
  build_copy
  json=$(build/highwater fuzz --find violation --time 60s --json 2>/dev/null) || true
  printf '%s\n' "$original" >"$file"

  kind=$(finding_field kind "$json") faults=$(finding_field faults "$json")
  if [[ -z $kind ]] ||
    [[ $(field verdict "$(./sound run "$(finding_field file "$json")" --json 2>/dev/null)") != *-loss ]]; then
    kind="**not caught**" faults="" missed=$((missed + 1))
  fi
  echo "| $name | $kind | $(field runs "$json") | $(seconds_in "$json") | $faults |"
done
((missed == 0))
