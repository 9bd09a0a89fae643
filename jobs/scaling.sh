#!/usr/bin/env bash
set -euo pipefail

usage="Usage: jobs/scaling.sh CASE.yaml FOLDER RANKS... [-- SBATCH OPTIONS]
Submits the case once for each number of ranks, on nodes of its own and without frames, into FOLDER/RANKS.
Afterwards, meniscus-gather --scaling FOLDER prints the speed-up and where the time goes."

# shellcheck source=jobs/study.sh
source "$(dirname "$0")/study.sh"
read_arguments "$@"
for ranks in "${words[@]}"; do
  [[ $ranks =~ ^[1-9][0-9]*$ ]] || refuse "$ranks is not a number of ranks"
done

copy_case
for ranks in $(printf '%s\n' "${words[@]}" | sort --numeric-sort --unique); do
  mkdir -p -- "$folder/$ranks"
  echo "output.every=never" >"$folder/$ranks/overrides.txt"
  submit "$folder/$ranks" --ntasks="$ranks" --exclusive --no-requeue --output="$folder/$ranks/slurm.log"
done
