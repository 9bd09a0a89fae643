# shellcheck shell=bash
# What sweep.sh and scaling.sh share: the arguments CASE.yaml FOLDER WORD... [-- SBATCH OPTIONS], and submitting.
# They set `usage` first.

refuse() {
  printf '%s\n' "$1" >&2
  exit 2
}

# Sets case_file, folder, words and sbatch_options.
read_arguments() {
  if [[ ${1:-} == -h || ${1:-} == --help ]]; then echo "${usage:?}" && exit 0; fi
  (($# >= 3)) || refuse "$usage"
  case_file=$1 folder=$2 words=()
  shift 2
  while (($#)) && [[ $1 != -- ]]; do
    words+=("$1")
    shift
  done
  sbatch_options=("${@:2}")
  ((${#words[@]})) || refuse "$usage"
  [[ -f $case_file ]] || refuse "$case_file: no such case file"
  [[ ! -e $folder ]] || refuse "$folder exists already; name a new folder"
}

# Jobs may wait and requeue for days, so they run a copy of the case as it is now.
copy_case() {
  mkdir -p -- "$folder"
  cp -- "$case_file" "$folder/submitted.yaml"
}

# submit OUTPUT [SBATCH OPTIONS]. If Slurm refuses the job, OUTPUT is removed; this script has just made it.
submit() {
  sbatch "${@:2}" "${sbatch_options[@]}" "$(dirname "${BASH_SOURCE[0]}")/run.sbatch" "$folder/submitted.yaml" "$1" \
    --files "$(realpath -- "$(dirname -- "$case_file")")" && return
  rm -r -- "$1"
  refuse "Slurm refused the job for $1. An array has at most MaxArraySize tasks, often 1001."
}
