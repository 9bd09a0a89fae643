#!/usr/bin/env bash
set -euo pipefail

usage="Usage: jobs/sweep.sh CASE.yaml FOLDER --vary KEY VALUE... [--vary KEY VALUE...]... [-- SBATCH OPTIONS]
Submits a job array with a run in FOLDER/0, FOLDER/1, ... for each combination of the values.
Afterwards, meniscus-gather FOLDER prints one table of the results."

# shellcheck source=jobs/study.sh
source "$(dirname "$0")/study.sh"
read_arguments "$@"

# Each item of `runs` is the text of one run's overrides.txt.
runs=("")
set -- "${words[@]}"
while (($#)); do
  [[ $1 == --vary && $# -ge 3 && $3 != --vary ]] || refuse "$usage"
  key=$2 combined=()
  shift 2
  while (($#)) && [[ $1 != --vary ]]; do
    [[ $key$1 != *$'\n'* ]] || refuse "$key: a value must fit on one line"
    for run in "${runs[@]}"; do combined+=("$run$key=$1"$'\n'); done
    shift
  done
  runs=("${combined[@]}")
done

copy_case
for index in "${!runs[@]}"; do
  mkdir -p -- "$folder/$index"
  printf '%s' "${runs[index]}" >"$folder/$index/overrides.txt"
done
submit "$folder" --array="0-$((${#runs[@]} - 1))" --output="$folder/%a/slurm.log"
