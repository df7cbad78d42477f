# shellcheck shell=bash
# Edits and builds a temporary copy of the source. A file of edits has four lines for each: what it
# is, the source file, a piece of that file, and what replaces the piece.

# read_edits FILE: fills `edits`, and fails if one no longer fits the source.
read_edits() {
  local at
  mapfile -t edits < <(grep -v '^#\|^$' "$1")
  for ((at = 0; at < ${#edits[@]}; at += 4)); do
    [[ $(grep -cF -- "${edits[at + 2]}" "${edits[at + 1]}") == 1 ]] ||
      { echo "This no longer fits ${edits[at + 1]}: ${edits[at]}" >&2 && exit 2; }
  done
}

# enter_copy OPTIMISATION
enter_copy() {
  copy=$(mktemp -d)
  trap 'rm -rf "$copy"' EXIT
  cp -r CMakeLists.txt cmake include scenarios sim src tools "$copy"
  cd "$copy" || exit 2
  cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="$1" \
    -DHIGHWATER_TESTS=OFF -DHIGHWATER_VIEWER=OFF -DHIGHWATER_WERROR=OFF >/dev/null
}

# apply_edit INDEX: of its first line in `edits`.
apply_edit() {
  local text
  text=$(<"${edits[$1 + 1]}")
  printf '%s\n' "${text/"${edits[$1 + 2]}"/"${edits[$1 + 3]}"}" >"${edits[$1 + 1]}"
}

build_copy() {
  cmake --build build --target highwater >build.log || { cat build.log >&2 && exit 2; }
}
