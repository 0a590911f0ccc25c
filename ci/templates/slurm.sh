#!/usr/bin/env bash
# Usage: slurm.sh SHARDS [OPTIONS OF gpugate check]
#
# Builds once, measures in a job array with one GPU a task, and merges the shards into one report.
# It waits, and exits as `gpugate ci merge` does. Run it in the project's folder, on a file system
# that the nodes share. Slurm's own variables, such as SBATCH_PARTITION, choose the queue.
#
#   GPUGATE_GRES    what a task asks for: gpu:1 by default, gpu:h100:1, or none for CPU benchmarks
#   GPUGATE_REPORT  the folder of the report: build/report by default
set -u

case ${1:-} in
  --build-task) exec gpugate check --build-only "${@:2}" ;;
  --shard-task)
    exec gpugate check --no-build --shard "$SLURM_ARRAY_TASK_ID/$2" \
      --out "$3/shard-$SLURM_ARRAY_TASK_ID" "${@:4}"
    ;;
esac

if [[ ! ${1:-} =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 SHARDS [OPTIONS OF gpugate check]" >&2
  exit 2
fi
shards=$1
options=("${@:2}")
report=${GPUGATE_REPORT:-build/report}
submit=(sbatch --wait --job-name=gpugate --no-requeue)
if [[ ${GPUGATE_GRES:-} != none ]]; then
  submit+=("--gres=${GPUGATE_GRES:-gpu:1}")
  options+=(--require-gpu)
fi

# An earlier run's report must not stand for one that ends early.
rm -f "$report"/{verdict.json,report.html,summary.md,junit.xml}
# A folder of its own, so that no earlier run's shard stands in for a lost one.
mkdir -p "$report-shards" && work=$(mktemp -d "$report-shards/XXXXXX") || exit 2
echo "gpugate: logs and shards are in $work" >&2

# The build has a card too, so that it compiles for the right one.
if ! "${submit[@]}" --output="$work/build.log" "$0" --build-task "${options[@]}" >&2; then
  tail -n 40 "$work/build.log" >&2
  exit 4
fi
# A task's exit code is its own shard's verdict. The merged one decides.
"${submit[@]}" --array="1-$shards" --output="$work/%a.log" \
  "$0" --shard-task "$shards" "$work" "${options[@]}" >&2

if [[ -z $(find "$work" -name verdict.json) ]]; then
  echo "gpugate: no shard left a verdict; see the logs in $work" >&2
  exit 4
fi
exec gpugate ci merge "$work" --out "$report"
