#!/usr/bin/env bash
set -euo pipefail

usage="Usage: jobs/sweep.sh CASE.yaml FOLDER --vary KEY VALUE... [--vary KEY VALUE...]... [-- SBATCH OPTIONS]
Calls meniscus-sweep --slurm with the run.sbatch beside this script."

if [[ ${1:-} == -h || ${1:-} == --help ]]; then echo "$usage" && exit 0; fi
(($# >= 3)) || { echo "$usage" >&2 && exit 2; }
jobs=$(dirname -- "$0")
command=(meniscus-sweep "$1" "--output=$2" --slurm "--script=$jobs/run.sbatch")
shift 2
# With a space in front, a value such as -2mm is not taken for an option.
while (($#)) && [[ $1 != -- ]]; do
  if [[ $1 == --vary ]]; then command+=(--vary); else command+=(" $1"); fi
  shift
done
PATH=$jobs/../postprocess:$PATH exec "${command[@]}" "$@"
