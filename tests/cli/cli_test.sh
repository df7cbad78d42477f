#!/usr/bin/env bash
# Runs the program as a user does. Usage: cli_test.sh PATH_TO_HIGHWATER

# shellcheck source-path=SCRIPTDIR source=helpers.sh
source "$(dirname "$0")/helpers.sh"

# A run that goes as expected, off a terminal.
exits 0 run leader-crash
prints "Verdict: no-loss"
is_quiet
[[ $out != *$'\e'* ]] || fail "there is colour off a terminal"
exits 0 run acks-1
prints "Verdict: permitted-loss"

# A failed expectation, and a violation that nothing expected.
exits 1 run leader-crash --set /expect/failed=1
prints "failed: expected 1, found 0"
exits 1 run last-replica-standing --without KIP-966 --set /expect=null \
  --set /timeline/5/expect='{"node": 1, "state": "running"}'
prints "Verdict: violation"

# Standard input, and a warning that stays out of the result.
exits 0 run - <<<'{"duration": "2s", "timeline": [{"at": "1s", "do": "start", "nodes": 1}]}'
says "warning: /timeline/0 (start) changed nothing"
[[ $out != *warning* ]] || fail "the warning is on standard output"

# Bad input.
refuses 'stdin:2: error: /timeline/0/do: unknown action "crsh"; did you mean "crash"?' \
  run - <<<$'{"timeline": [\n{"at": "1s", "do": "crsh"}]}'
refuses "no JSON" run - </dev/null
refuses "no such file or built-in scenario" run missing.json
refuses "not a whole number" run leader-crash --seed x
refuses "min.insync.replicas" run leader-crash --set min.insync.replica=1

# Usage.
refuses "highwater [OPTIONS] [SUBCOMMAND]"
refuses 'did you mean "run"?' rnu
refuses 'did you mean "--json"?' run leader-crash --jsn
refuses 'unexpected argument "acks-1"' run leader-crash acks-1
refuses "scenario is required" run
exits 0 run --help
prints "--trace"
exits 0 --version
prints "highwater "

# The other commands.
exits 0 list
prints "zombie-leader"
exits 0 schema
prints '"properties"'
exits 2 validate leader-crash missing.json acks-1
prints $'leader-crash: ok\nacks-1: ok'

# Equal runs give equal bytes, and the last of two seeds counts.
exits 0 run acks-1 --json --seed 7
first=$out
prints '"digest": "'
exits 0 run acks-1 --json --seed 8 --seed 7
[[ $out == "$first" ]] || fail "two runs differ"
exits 0 run acks-1 --json --seed 8
[[ ${out/'"seed": 8'/'"seed": 7'} != "$first" ]] || fail "the seed changes nothing"
exits 0 validate acks-1 --resolved --seed 7
exits 0 run - --json <<<"$out"
[[ $out == "$first" ]] || fail "the resolved scenario runs differently"
exits 0 validate reference --resolved --given-config
prints '"assignment"'
[[ $out != *replica.lag.time.max.ms* ]] || fail "a default is in a config that was to stay as given"

# A trace changes nothing.
exits 0 run acks-1 --json --seed 7 --trace trace.jsonl
[[ $out == "$first" ]] || fail "the trace changes the result"
[[ $(head -n 1 trace.jsonl) == '{"at_ms":'*'}' ]] || fail "the trace is not JSON Lines"
leaves_only trace.jsonl

((failures == 0))
