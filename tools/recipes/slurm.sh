#!/usr/bin/env bash
# Submits a fuzzing campaign to Slurm: a job array of shards, and a merge that waits for them all.
# See docs/fuzzing.md.
set -euo pipefail

if (($# < 2)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  cat >&2 <<'END'
Usage: slurm.sh SHARDS FOLDER [ARGUMENT...]

The arguments go to `highwater fuzz`. HIGHWATER names the program, if it is not on the PATH.
Every node must see the program, the scenario and the folder under the same paths.
SBATCH_PARTITION, SBATCH_TIMELIMIT and the like apply to both jobs.
END
  exit 2
fi
shards=$1
folder=$2
shift 2
program=${HIGHWATER:-highwater}
for needed in sbatch "$program"; do
  command -v "$needed" >/dev/null || { echo "slurm.sh: cannot find $needed" >&2 && exit 2; }
done
program=$(command -v "$program")
mkdir -p "$folder/shards"

# submit COMMAND OPTION...: prints the job's id. Status 1 is a finding, and no failure of the job.
submit() {
  sbatch --parsable --ntasks 1 --cpus-per-task 1 "${@:2}" <<END | cut -d ';' -f 1
#!/usr/bin/env bash
$1 || exit \$((\$? == 1 ? 0 : \$?))
END
}

quoted() { printf '%q ' "$@"; }

parts=$(printf '%q' "$folder/shards")
fuzz="$(quoted "$program" fuzz "$@") --jobs 1 --shard \$SLURM_ARRAY_TASK_ID/$shards"
fuzz+=" --out $parts/\$SLURM_ARRAY_TASK_ID-of-$shards"
array=$(submit "$fuzz" --job-name highwater-fuzz --array "1-$shards" \
  --output "$folder/shards/%a-of-$shards.log")

merge="$(quoted "$program" merge --out "$folder") $parts/{1..$shards}-of-$shards"
for argument in "$@"; do
  [[ $argument != --json ]] || merge+=" --json"
done
# If a shard fails, the merge is cancelled instead of waiting for ever.
last=$(submit "$merge" --job-name highwater-merge --dependency "afterok:$array" \
  --kill-on-invalid-dep yes --output "$folder/summary.log")

echo "Job array $array plays the shards. Job $last merges them, and writes $folder/summary.log."
