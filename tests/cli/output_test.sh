#!/usr/bin/env bash
# Output that cannot be written, and interrupts. Usage: output_test.sh PATH_TO_HIGHWATER

root=$(realpath "$(dirname "$0")/../..")
# shellcheck source-path=SCRIPTDIR source=helpers.sh
source "$(dirname "$0")/helpers.sh"

# Each ends with the flag that names its file.
writers=(
  "run acks-1 --trace" "run acks-1 --metrics" "run acks-1 --html"
  "sweep acks-1 --seeds 20 --csv" "sweep acks-1 --html"
  "import topics.txt --out" "shrink acks-1 --out" "grade challenge-acks topics.txt --csv"
)
printers=(--help --version list releases schema "validate acks-1" "run acks-1" "sweep acks-1"
  "import topics.txt" "fuzz --runs 1" "shrink acks-1")
cp "$root/docs/example/topics.txt" .
echo earlier >kept

# ends STATUS MESSAGE: judges the status of the command before, and what it left in $work/err.
ends() {
  local status=$?
  err=$(<"$work/err")
  ((status == $1)) || fail "exit status $status, not $1: $err"
  says "$2"
  leaves_only kept topics.txt
  [[ $(<kept) == earlier ]] || fail "the earlier file is damaged"
}

for last in "${writers[@]}"; do
  read -ra words <<<"$last"
  # No room for a byte, as on a full disk. The message gets out through a pipe.
  (ulimit -f 0 && exec "$program" "${words[@]}" kept 2>&1 >/dev/null) | cat >"$work/err"
  ends 2 "cannot write kept: File too large"
  "$program" "${words[@]}" /dev/full >/dev/null 2>"$work/err"
  ends 2 "cannot write /dev/full: No space left on device"
  "$program" "${words[@]}" missing/file >/dev/null 2>"$work/err"
  ends 2 "cannot write missing/file: No such file or directory"
done
# AddressSanitizer cannot even start within such a limit.
if (ulimit -v 400000 && exec "$program" --version) &>/dev/null; then
  last="with too little memory"
  (ulimit -v 400000 && exec "$program" run reference --set /topics/0/partitions=200000) >/dev/null 2>"$work/err"
  ends 2 "out of memory"
fi
exits 2 run acks-1 --trace .
says "cannot write ."
refuses "needs a name" run acks-1 --trace ""
refuses "cannot make the folder kept/findings" fuzz --runs 1 --out kept/findings

# One output that fails costs neither the verdict nor the other files.
for bad in /dev/full missing/file; do
  for flag in --trace --metrics --html; do
    exits 2 run acks-1 "$flag" "$bad"
    prints "Verdict: permitted-loss"
  done
  exits 2 sweep acks-1 --csv "$bad" --html "$work/sweep.html"
  prints "With loss"
  rm "$work/sweep.html" || fail "the page is not written"
done
touch findings
exits 2 fuzz acks-1 --runs 1
prints "Found acked-loss"
rm findings

# No output replaces an input, under whatever name.
mine=$work/mine.json
cp "$root/scenarios/challenges/challenge-acks.json" "$mine"
ln -s "$mine" "$work/link"
ln "$mine" "$work/hard"
for last in "run $mine --"{trace,metrics,html} "sweep $mine --"{csv,html} "shrink $mine --out" \
  "grade $mine topics.txt --csv" "grade challenge-acks $mine --csv" "run - --html"; do
  read -ra words <<<"$last"
  for name in "$mine" "$work/link" "$work/hard"; do
    refuses "would replace" "${words[@]}" "$name" <"$mine"
  done
done
cmp "$mine" "$root/scenarios/challenges/challenge-acks.json" || fail "the scenario is damaged"
refuses "name the same file" run acks-1 --trace new --html "$PWD/new"

# A folder that may not be written. Root may write anywhere, unless it gives that up.
mkdir -m 555 "$work/locked"
plain=()
((EUID != 0)) || plain=(setpriv --bounding-set=-dac_override --inh-caps=-dac_override)
for last in "${writers[@]}" "fuzz --runs 1 --out"; do
  read -ra words <<<"$last"
  "${plain[@]}" "$program" "${words[@]}" "$work/locked/file" >/dev/null 2>"$work/err"
  ends 2 "locked/file: Permission denied"
done

# A pipe whose reader has gone is no error, as after `| head`.
mkfifo "$work/pipe"
exec {reader}<>"$work/pipe"
exec {closed}>"$work/pipe"
exec {reader}<&-
for last in "${printers[@]}"; do
  read -ra words <<<"$last"
  "$program" "${words[@]}" 1>&"$closed" 2>"$work/err"
  ends 0 ""
  [[ $err != *"cannot write"* ]] || fail "it complains: $err"
  "$program" "${words[@]}" >/dev/full 2>"$work/err"
  ends 2 "cannot write to standard output: No space left on device"
done

# interrupt "SIGNAL..." ARGUMENT...: once it has begun to write, and all before it can respond.
interrupt() {
  local signal running files
  last="${*:2}, after $1"
  env --default-signal "$program" "${@:2}" >/dev/null 2>"$work/err" &
  running=$!
  until files=(*) && ((${#files[@]} > 2)) || ! kill -0 "$running" 2>/dev/null; do sleep 0.01; done
  for signal in STOP $1 CONT; do kill -"$signal" "$running"; done
  wait "$running"
  ends 130 "highwater: interrupted"
}

for signals in INT TERM HUP "INT TERM"; do
  interrupt "$signals" run reference --set /duration=20d --trace kept --html page
  interrupt "$signals" sweep reference --set /duration=20d --csv kept
done
interrupt "INT TERM" fuzz --time 1h --find two-leaders --out .

((failures == 0))
