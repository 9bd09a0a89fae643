#!/usr/bin/env bash
set -euo pipefail

usage="Usage: tests/stress/run.sh [--ranks N] [FIRST_SEED [COUNT]]
Runs COUNT (100) random membrane scenes from FIRST_SEED (0), each on 1 + seed mod 4 ranks unless --ranks is given.
Fails if more than one in a hundred do. build/tests/stress/stress --case SEED prints a scene as a case file."

fixed_ranks=
if [[ ${1-} == --ranks ]]; then
  fixed_ranks=${2-none}
  shift $(($# > 1 ? 2 : 1))
fi
first=${1-0}
count=${2-100}
if [[ $first == -h || $first == --help ]]; then echo "$usage" && exit 0; fi
for number in "$first" "$count" "${fixed_ranks:-1}"; do
  [[ $# -le 2 && $number =~ ^(0|[1-9][0-9]{0,7})$ ]] || { echo "$usage" >&2 && exit 2; }
done

cd "$(dirname "$0")/../.."
source jobs/setup.sh
# shellcheck disable=SC2119  # the build's own packages are enough
install_packages
build stress
allow_any_machine

# A job for each scene, so that one that crashes takes no other with it.
held=0
for ((seed = first; seed < first + count; ++seed)); do
  if mpirun --quiet -n "${fixed_ranks:-$((1 + seed % 4))}" build/tests/stress/stress "$seed" </dev/null; then
    held=$((held + 1))
  fi
done
echo "$held of $count scenes hold"
((100 * held >= 99 * count))
