#!/usr/bin/env bash
# Plays a fuzzing campaign in shards under GNU parallel, and merges them. See docs/fuzzing.md.
set -euo pipefail

if (($# < 2)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  cat >&2 <<'END'
Usage: parallel.sh SHARDS FOLDER [ARGUMENT...]

The arguments go to `highwater fuzz`. HIGHWATER names the program, if it is not on the PATH.
PARALLEL holds options for GNU parallel, such as --jobs 4.
END
  exit 2
fi
shards=$1
folder=$2
shift 2
program=${HIGHWATER:-highwater}
for needed in parallel "$program"; do
  command -v "$needed" >/dev/null || { echo "parallel.sh: cannot find $needed" >&2 && exit 2; }
done

jobs=()
parts=()
for ((shard = 1; shard <= shards; ++shard)); do
  part=$folder/shards/$shard-of-$shards
  parts+=("$part")
  fuzz=$(printf '%q ' "$program" fuzz "$@" --jobs 1 --shard "$shard/$shards" --out "$part")
  # Status 1 is a finding, and no failure of the job.
  jobs+=("$fuzz >/dev/null || exit \$((\$? == 1 ? 0 : \$?))")
done

# After a failure no more shards start, nothing is merged, and the status is that shard's.
printf '%s\n' "${jobs[@]}" | PARALLEL_SHELL=bash parallel --halt soon,fail=1

merge=("$program" merge "${parts[@]}" --out "$folder")
for argument in "$@"; do
  [[ $argument != --json ]] || merge+=(--json)
done
exec "${merge[@]}"
