#!/usr/bin/env bash
# Runs a bundle as a Slurm job array, one shard a task. From the unpacked bundle:
#   sbatch [--array=1-8] [--partition=...] slurm.sh [OPTION of lockstep-bench run...]
# The last task to end merges the shards into results-JOB/results.json. A task that is requeued
# resumes its shard.
#SBATCH --job-name=lockstep
#SBATCH --array=1-4
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=4
#SBATCH --mem=32G
#SBATCH --time=30
#SBATCH --requeue
#SBATCH --open-mode=append
set -uo pipefail

# Slurm runs a copy of this file, so its own path says nothing.
bench=${BUNDLE:-.}/lockstep-bench
[ -x "$bench" ] || { echo "Submit from the bundle's folder, or set BUNDLE to it" >&2 && exit 3; }
out=results-${SLURM_ARRAY_JOB_ID:?submit this with sbatch}
count=$SLURM_ARRAY_TASK_COUNT
shard=$(((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN) / ${SLURM_ARRAY_TASK_STEP:-1} + 1))
mkdir -p "$out/done"

options=(--device=gpu "$@" --shard="$shard/$count" -o "$out/shard-$shard.json")
if [ "$shard" = 1 ]; then
  OUT=$out "${BUNDLE:-.}/run.sh" "${options[@]}"
else
  "$bench" run "${options[@]}"
fi
status=$?
[ $status -le 2 ] || exit $status

touch "$out/done/$shard"
finished=("$out"/done/*)
if [ ${#finished[@]} = "$count" ]; then
  "$bench" merge "$out"/shard-*.json -o "$out/results.json" || exit
fi
exit $status
