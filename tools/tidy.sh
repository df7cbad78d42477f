#!/usr/bin/env bash
# Runs clang-tidy on each translation unit of build/ that it has not passed before, in any checkout.
# Usage: tidy.sh JOBS
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export passed=${XDG_CACHE_HOME:-$HOME/.cache}/highwater/tidy
mkdir -p "$passed"

# Usage: tidy KEY UNIT
# The headers of other folders count as a library's, which clang-tidy skips. Their own unit has them.
tidy() {
  local folder=${2#"$PWD"/}
  folder=$(dirname "${folder#build/units/}")
  [[ $folder != /* ]] || { echo "$2 is outside $PWD" >&2 && return 1; }
  [[ $folder != tests/* ]] || folder=tests
  clang-tidy-22 --quiet -p build --config-file=.clang-tidy \
    --extra-arg={-w,-Qunused-arguments,--system-header-prefix=} \
    --extra-arg=--no-system-header-prefix={"$folder","${folder#src/}"}/ "$2" && touch "$passed/$1"
}
export -f tidy

# Prints a key and a path for each unit. The key is a hash of all that the outcome depends on.
list_units() {
  local rule key version commands
  version=$(clang-tidy-22 --version | grep version)
  commands=$(<build/compile_commands.json)
  # shellcheck disable=SC2162 # the rules are Make's, with its escapes and continued lines
  clang-scan-deps-22 -compilation-database build/compile_commands.json | while read -a rule; do
    key=$({
      echo "$version"
      grep -F -- "-o ${rule[0]%:} " <<<"${commands//"$PWD"/}"
      cat .clang-tidy tools/tidy.sh "${rule[@]:1}"
    } | sha256sum)
    [[ -e $passed/${key%% *} ]] || printf '%s\0' "${key%% *}" "${rule[1]}"
  done
}

list_units | xargs -0 -r -n 2 -P "$1" bash -c 'tidy "$@"' tidy
