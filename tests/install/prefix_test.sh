#!/usr/bin/env bash
# Uses an installed Highwater from an empty folder. Usage: prefix_test.sh PREFIX

prefix=$(realpath "$1")
# shellcheck source-path=SCRIPTDIR source=../cli/helpers.sh
source "$(dirname "$0")/../cli/helpers.sh" "$prefix/bin/highwater"

exits 0 run zombie-leader --html replay.html
prints "Verdict: permitted-loss"
grep -q '</html>' replay.html || fail "the report is not a whole page"
exits 1 fuzz --set acks=1 --runs 2000
for finding in findings/*.json; do
  exits 0 run "$finding"
done
prints "acks=1"
exits 0 run "$prefix"/share/highwater/scenarios/*/leader-crash.json
exits 0 import "$prefix"/share/doc/highwater/docs/example/*

exits 1 check "$prefix/share/doc/highwater/docs/example"
prints "orders"
# A build may lack the libraries of `serve`.
if ldd "$program" | grep -q libre2; then
  exits 0 serve --port 0 <<<$'crash 1\nquit'
  prints "Verdict: no-loss"
fi

exits 0 schema
[[ $out == "$(<"$prefix/share/highwater/scenario.schema.json")" ]] || fail "the schema differs"

manual=$(sed 's/\\-/-/g' "$prefix/share/man/man1/highwater.1")
exits 1 complete -- ""
prints "sweep"
for command in $out; do
  [[ $manual == *".SS $command"* ]] || fail "the manual page lacks $command"
  exits 0 "$command" --help
  while read -r flag; do
    [[ $flag == --help || $manual == *"\\fB$flag\\fR"* ]] || fail "the manual page lacks $flag"
  done < <(grep -o -- '--[a-z][a-z-]*' <<<"${out//--describe/}")
done

for script in bash-completion/completions/highwater zsh/site-functions/_highwater \
  fish/vendor_completions.d/highwater.fish; do
  [[ -s $prefix/share/$script ]] || fail "share/$script is missing"
done

last="as a library"
{
  cmake -S "$prefix/share/doc/highwater/examples/fork" -B example -G Ninja \
    -DCMAKE_PREFIX_PATH="$prefix" && cmake --build example
} >example.log 2>&1 || fail "$(<example.log)"
out=$(example/fork) || fail "the example fails"
# A stopped leader goes on acknowledging for some milliseconds, and a cut-off one for 20 seconds.
[[ $out =~ ^stopped:\ [a-z-]+,\ [0-9]\ of.*cut\ off:\ permitted-loss,\ 2[0-9]{3}\ of ]] ||
  fail "it prints: $out"
! grep -q '\.gnu\.lto_' "$prefix"/lib*/highwater/*.a || fail "an archive needs this very compiler"

((failures == 0))
