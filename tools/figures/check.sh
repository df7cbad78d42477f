#!/usr/bin/env bash
# Prints results/check.md, and fails if a loss was missed. The programs must have been built. Each
# missed loss is left in build/figures/check/missed.json. Usage: check.sh [FIRST_SEED]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

readonly first_seed=${1:-61000} clusters=200 runs=50 work=build/figures/check
mkdir -p $work
jq -nf tools/figures/estate.jq >$work/estate.json

SECONDS=0
build/highwater check $work/estate.json --json --advised $work/advised.json >$work/answer.json || (($? == 1))
readonly seconds=$SECONDS
after=passes
build/highwater check $work/advised.json >/dev/null || after=fails
status=0
build/highwater_soundness "$first_seed" $clusters $runs >$work/soundness.md 2>$work/missed.json || status=$?

ask() {
  jq -r "$1" $work/answer.json
}

cat <<END
# Check

How fast [\`check\`](../docs/check.md) is on a large estate, and whether a random search finds losses that it missed.

## Eight weaknesses among 300 topics

12 brokers, 5,000 partitions and 40 groups took **$seconds s** on $(nproc) cores: $(ask .runs) runs on $(ask .classes) classes of
partition. With the advice applied, \`check\` $after. These are all the causes that it gave, and each planted weakness has a name
that begins with \`weak\`.

| Cause | Topics |
|---|---|
$(ask '.advice[] | "| \(.cause) | \(.topics | join(", ")) |"')

## Losses that it missed

On $clusters random small clusters, each hazard under which \`check\` saw some topic lose nothing was played $runs more times.
Those runs use the whole cluster, with a random victim, moment, length and seed.

$(<$work/soundness.md)

## Method

\`tools/figures/check.sh\` writes this page, with the programs in \`build\`. The estate is \`tools/figures/estate.jq\`. The clusters
are the fuzzer's, on 2.8, 3.5, 3.9 and 4.4 in both modes, some with weak \`acks\` or unclean elections, from seed $first_seed on. \`check\` was not tuned on those seeds. The random faults
come from \`tools/soundness\`, which shares no code with the trials that \`check\` plays.
END
exit $status
