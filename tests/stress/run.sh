#!/usr/bin/env bash
set -euo pipefail

usage="Usage: tests/stress/run.sh [--ranks N] [FIRST_SEED [COUNT]]
Runs a splash and a quiet scene for each of COUNT (100) seeds from FIRST_SEED (0), on 1 + seed mod 4 ranks unless
--ranks is given. Fails if any does. build/tests/stress/stress [--quiet] --case SEED prints a scene as a case file."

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
  for kind in "" --quiet; do
    if mpirun --quiet -n "${fixed_ranks:-$((1 + seed % 4))}" build/tests/stress/stress ${kind:+"$kind"} "$seed" </dev/null; then
      held=$((held + 1))
    fi
  done
done
echo "$held of $((2 * count)) scenes hold"
((held == 2 * count))
