#!/usr/bin/env bash
set -euo pipefail

usage="Usage: tests/matrix.sh [STACK]...
Builds Meniscus into build-STACK/ and runs its C++ tests, for these stacks or for all:
  gcc11  Debian's libraries and Open MPI, with GCC 11
  clang  the same with Debian's Clang
  conda  environment.yml: conda-forge's newest GCC and libraries, and MPICH"

stacks=("$@")
((${#stacks[@]})) || stacks=(gcc11 clang conda)
for stack in "${stacks[@]}"; do
  case $stack in
    gcc11 | clang | conda) ;;
    -h | --help) echo "$usage" && exit 0 ;;
    *) echo "$usage" >&2 && exit 2 ;;
  esac
done

cd "$(dirname "$0")/.."
source jobs/setup.sh
allow_any_machine

try_stack() (
  environment=$PWD/build-$1/conda
  case $1 in
    gcc11) install_packages g++-11 && export CC=gcc-11 CXX=g++-11 ;;
    clang) install_packages clang libomp-dev && export CC=clang CXX=clang++ ;;
    conda) use_environment ;;
  esac &&
    build all "build-$1" &&
    ctest --test-dir "build-$1" --output-on-failure --no-tests=error
)

failed=()
for stack in "${stacks[@]}"; do try_stack "$stack" || failed+=("$stack"); done
for stack in "${failed[@]}"; do echo "FAILED: $stack" >&2; done
((${#failed[@]} == 0))
