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

mapfile -t edits < <(grep -v '^#\|^$' tools/figures/mistakes.txt)

# pattern_of EXPRESSION: a regular expression for it, with any white space between its characters.
pattern_of() {
  tr -d ' ' <<<"$1" | sed -E 's/./&\n/g' | sed -E '/^$/d; s/[][\\.*^(){}?+|$]/\\&/' |
    paste -sd ' ' | sed 's/ /[[:space:]]*/g'
}

for ((at = 0; at < ${#edits[@]}; at += 4)); do
  (($(tr -d '[:space:]' <"${edits[at + 1]}" | grep -oE -- "$(pattern_of "${edits[at + 2]}")" | wc -l) == 1)) ||
    { echo "This no longer fits ${edits[at + 1]}: ${edits[at]}" >&2 && exit 2; }
done
[[ ${1:-} != --check ]] || exit 0

# One build has them all, and the variable MISTAKE says which one is made.
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r CMakeLists.txt CMakePresets.json cmake include scenarios sim src tools "$copy"
cd "$copy"
cat >src/planted.hpp <<'END'
#pragma once
#include <cstdlib>
inline bool is_planted(int mistake) {
  static const int chosen = std::getenv("MISTAKE") ? std::atoi(std::getenv("MISTAKE")) : -1;
  return mistake == chosen;
}
END
for ((at = 0; at < ${#edits[@]}; at += 4)); do
  text=$(<"${edits[at + 1]}") pattern=$(pattern_of "${edits[at + 2]}")
  [[ $text =~ $pattern ]]
  planted="(is_planted($at) ? (${edits[at + 3]}) : (${BASH_REMATCH[0]}))"
  printf '#include "planted.hpp"\n%s\n' "${text/"${BASH_REMATCH[0]}"/"$planted"}" >"${edits[at + 1]}"
done
cmake --preset release -DHIGHWATER_LTO=OFF -DHIGHWATER_TESTS=OFF -DHIGHWATER_VIEWER=OFF >/dev/null
cmake --build build --target highwater >build.log || { cat build.log >&2 && exit 2; }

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
