#!/usr/bin/env bash
# Tests the fuzzer and the audit: makes each mistake of mistakes.txt in a temporary copy of the
# source, and fuzzes it. Prints results/mistakes.md, and fails if one is not caught.
#
#   mistakes.sh [PATTERN]   only the mistakes whose names match
#   mistakes.sh --check     only checks that each still fits the source
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=tools/figures/json.sh
source tools/figures/json.sh

mapfile -t lines < <(grep -v '^#\|^$' tools/figures/mistakes.txt)
for ((at = 0; at < ${#lines[@]}; at += 4)); do
  [[ $(grep -cF -- "${lines[at + 2]}" "${lines[at + 1]}") == 1 ]] ||
    { echo "This no longer fits ${lines[at + 1]}: ${lines[at]}" >&2 && exit 2; }
done
[[ ${1:-} != --check ]] || exit 0

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r CMakeLists.txt cmake scenarios sim src tools "$copy"
cd "$copy"
export CCACHE_BASEDIR=$copy
cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O1 -DHIGHWATER_TESTS=OFF >/dev/null
build() { cmake --build build --target highwater >build.log || { cat build.log >&2 && exit 2; }; }
build
cp build/highwater sound

cat <<END
# Planted mistakes

Written by \`tools/figures/mistakes.sh\`. Each mistake is made in a temporary copy of the source, built
with \`-O1\`, and searched for with \`fuzz --find violation --time 60s\` on $(getconf _NPROCESSORS_ONLN) cores. It counts as
caught only if the shrunk scenario shows no violation without the mistake. Times include shrinking.

| Mistake | Caught as | Runs | Seconds | Faults |
|---|---|---|---|---|
END

missed=0
for ((at = 0; at < ${#lines[@]}; at += 4)); do
  name=${lines[at]} file=${lines[at + 1]}
  [[ $name =~ ${1:-.} ]] || continue
  original=$(<"$file")
  printf '%s\n' "${original/"${lines[at + 2]}"/"${lines[at + 3]}"}" >"$file"
  build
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
