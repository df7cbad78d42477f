# shellcheck shell=bash
# For the scripts that make the mistakes of mistakes.txt. Each has four entries in `edits`.

mapfile -t edits < <(grep -v '^#\|^$' tools/figures/mistakes.txt)

# pattern_of EXPRESSION: a regular expression for it, with any white space between its characters.
pattern_of() {
  tr -d ' ' <<<"$1" | sed -E 's/./&\n/g' | sed -E '/^$/d; s/[][\\.*^(){}?+|$]/\\&/' |
    paste -sd ' ' | sed 's/ /[[:space:]]*/g'
}

check_fit() {
  local at
  for ((at = 0; at < ${#edits[@]}; at += 4)); do
    (($(tr -d '[:space:]' <"${edits[at + 1]}" | grep -oE -- "$(pattern_of "${edits[at + 2]}")" | wc -l) == 1)) ||
      { echo "This no longer fits ${edits[at + 1]}: ${edits[at]}" >&2 && exit 2; }
  done
}

# plant TARGET: builds it in a temporary copy of the source, and goes there. That one build has all
# the mistakes, and the variable MISTAKE says which is made.
plant() {
  local at text pattern planted
  copy=$(mktemp -d)
  trap 'rm -rf "$copy"' EXIT
  cp -r CMakeLists.txt CMakePresets.json cmake include scenarios sim src tools "$copy"
  cd "$copy" || exit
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
  cmake --build build --target "$1" >build.log || { cat build.log >&2 && exit 2; }
}
