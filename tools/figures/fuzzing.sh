#!/usr/bin/env bash
# Prints results/fuzzing.md. It takes about ten minutes on two cores. Usage: fuzzing.sh [PROGRAM]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=tools/figures/json.sh
source tools/figures/json.sh

program=$(realpath "${1:-build/highwater}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# A table row: that search with five seeds, on one core.
search() {
  local seed json kinds=() seconds=() faults=()
  for seed in 1 2 3 4 5; do
    json=$("$program" fuzz "$@" --seed "$seed" --jobs 1 --time 10s --json) || true
    kinds+=("$(finding_field kind "$json") ($(finding_field permitted_by "$json"))")
    seconds+=("$(seconds_in "$json")")
    faults+=("$(finding_field faults "$json")")
  done
  local found
  found=$(printf '%s\n' "${kinds[@]}" | sed 's/^ ()/**nothing**/; s/(null)/(violation)/' | sort -u | paste -sd ';')
  echo "| \`$*\` | ${found//;/; } | ${seconds[*]} | ${faults[*]} |"
}

cat <<'END'
# Fuzzing

Written by `tools/figures/fuzzing.sh`, on the machine of [speed.md](speed.md), which also has the cost
of a run. [mistakes.md](mistakes.md) shows the fuzzer catching planted bugs.

## Finding known weaknesses

`highwater fuzz ARGUMENTS --jobs 1 --time 10s`, with `--seed` 1 to 5. Seconds include shrinking.

| Arguments | Finding | Seconds, by seed | Faults, by seed |
|---|---|---|---|
END
search --set acks=1
search reference --set acks=1
search --set unclean.leader.election.enable=true
search reference --set unclean.leader.election.enable=true
search reference --set /topics/0/replication_factor=1
search reference --set min.insync.replicas=1
search --without KIP-966
search --without KIP-966 --find acked-loss

cat <<'END'

## Kafka 4.4

`highwater fuzz --runs 200000 --keep-going`, on all cores.

```
END
status=0
"$program" fuzz --runs 200000 --keep-going --out campaign || status=$?
json=$("$program" merge campaign --json) || true
cat <<END
\`\`\`

Of the repeated runs, $(field repeated_forks "$json") were forks. Each had the digest of a fresh run of its scenario.
END
exit "$status"
