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

# submit OUTPUT [SBATCH OPTIONS]
submit() {
  sbatch "${@:2}" "${sbatch_options[@]}" "$(dirname "${BASH_SOURCE[0]}")/run.sbatch" "$case_file" "$1"
}
