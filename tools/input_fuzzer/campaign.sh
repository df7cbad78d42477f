#!/usr/bin/env bash
# Fuzzes one reader, or the gateway. The corpus, the log and whatever is found stay in build/inputs.
# Usage: campaign.sh READER SECONDS
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

folder=build/inputs/$1
seeds=("tests/inputs/$1")
fuzzer=(build/sanitize/highwater_input_fuzzer)
longest=4096
mkdir -p "$folder/corpus"
# The dictionary is every word that the reference pages quote.
grep -ho $'`[^` "\\]\\{2,60\\}`' docs/{scenarios,configuration,import,shell}.md | sort -u |
  tr '`' '"' >"$folder/words"
case $1 in
  scenario) seeds+=(scenarios tests/explore/regressions) ;;
  import) seeds+=(docs/example) ;;
  shell) longest=160 ;;
  gateway)
    fuzzer=(build/sanitize/highwater_gateway_fuzzer -entropic_scale_per_exec_time=1 -len_control=0)
    seeds+=("$folder/seeds")
    HIGHWATER_SEEDS=$folder/seeds "${fuzzer[0]}"
    ;;
esac

status=0
HIGHWATER_READER=$1 "${fuzzer[@]}" -max_total_time="$2" -max_len=$longest -timeout=60 \
  -dict="$folder/words" -artifact_prefix="$folder/" "$folder/corpus" "${seeds[@]}" \
  2>"$folder/log" || status=$?
if ((status == 0)); then
  echo "$1: $(grep -o 'cov: [0-9]*' "$folder/log" | tail -n 1); $(tail -n 1 "$folder/log")"
else
  tail -n 40 "$folder/log" >&2
fi
exit "$status"
