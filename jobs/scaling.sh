#!/usr/bin/env bash
set -euo pipefail

usage="Usage: jobs/scaling.sh CASE.yaml FOLDER RANKS... [-- SBATCH OPTIONS]
Submits the case once for each number of ranks, on nodes of its own and without frames, into FOLDER/RANKS.
Afterwards, meniscus-gather --scaling FOLDER prints the speed-up and where the time goes."

refuse() {
  printf '%s\n' "$1" >&2
  exit 2
}

if [[ ${1:-} == -h || ${1:-} == --help ]]; then echo "$usage" && exit 0; fi
[[ $# -ge 3 && $3 != -- ]] || refuse "$usage"
case_file=$1 folder=$2 counts=()
shift 2
while (($#)) && [[ $1 != -- ]]; do
  [[ $1 =~ ^[1-9][0-9]*$ ]] || refuse "$1 is not a number of ranks"
  counts+=("$1")
  shift
done
[[ -f $case_file ]] || refuse "$case_file: no such case file"
[[ ! -e $folder ]] || refuse "$folder exists already; name a new folder"

# Jobs may wait for days, so they run a copy of the case as it is now.
mkdir -p -- "$folder"
cp -- "$case_file" "$folder/submitted.yaml"
for ranks in $(printf '%s\n' "${counts[@]}" | sort --numeric-sort --unique); do
  run=$folder/$ranks
  mkdir -- "$run"
  echo "output.every=never" >"$run/overrides.txt"
  sbatch --ntasks="$ranks" --exclusive --no-requeue --output="$run/slurm.log" "${@:2}" "$(dirname -- "$0")/run.sbatch" \
    "$folder/submitted.yaml" "$run" --files "$(realpath -- "$(dirname -- "$case_file")")" && continue
  rm -r -- "$run"
  refuse "Slurm refused the job for $run."
done
