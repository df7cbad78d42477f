# shellcheck shell=bash
# What the tests of the command line share. Sourcing it, with the program's path in $1, moves to an
# empty directory that is removed on exit.
set -uo pipefail
shopt -s dotglob nullglob

program=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/files"
cd "$work/files" || exit 1

failures=0
last=""
out=""
err=""

fail() {
  printf 'FAILED: highwater %s\n  %s\n' "$last" "$1" >&2
  failures=$((failures + 1))
}

# exits STATUS ARGUMENT...: runs the program, and leaves what it wrote in $out and $err.
exits() {
  local expected=$1 status=0
  shift
  last=$*
  "$program" "$@" >"$work/out" 2>"$work/err" || status=$?
  out=$(<"$work/out")
  err=$(<"$work/err")
  ((status == expected)) || fail "exit status $status, not $expected: $err"
}

prints() { [[ $out == *"$1"* ]] || fail "standard output lacks: $1"; }
says() { [[ $err == *"$1"* ]] || fail "standard error lacks: $1; it has: $err"; }
is_quiet() { [[ -z $err ]] || fail "standard error has: $err"; }

# refuses MESSAGE ARGUMENT...
refuses() {
  exits 2 "${@:2}"
  says "$1"
  [[ -z $out ]] || fail "standard output has: $out"
}

leaves_only() {
  local files=(*)
  [[ ${files[*]} == "$*" ]] || fail "the directory holds: ${files[*]}"
}
