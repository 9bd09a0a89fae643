#!/usr/bin/env bash
set -euo pipefail

usage="Usage: tests/run.sh [--lint]
Installs what is missing, builds Meniscus into build/, and runs the C++ and Python tests.
  --lint  also run the linters, compile the GPU's code if nvcc is here, and install Slurm's controller
          to check the job scripts against it"

lint=false
case "$*" in
  "") ;;
  --lint) lint=true ;;
  -h | --help) echo "$usage" && exit 0 ;;
  *) echo "$usage" >&2 && exit 2 ;;
esac

cd "$(dirname "$0")/.."
source jobs/setup.sh
packages=("${postprocess_packages[@]}" dpkg-dev file python3-mpi4py)
if $lint; then packages+=(clang-format clang-tidy flake8 mypy shellcheck munge slurmctld slurm-client); fi
install_packages "${packages[@]}"
build all
cores=$(env -u OMP_NUM_THREADS nproc)
allow_any_machine

# Debian's packages serve Debian's Python, which need not be the first on PATH.
failed=()
ctest --test-dir build --output-on-failure --no-tests=error --parallel "$cores" || failed+=("C++ tests")
PYTHONPATH=postprocess "${MENISCUS_PYTHON:-/usr/bin/python3}" -m unittest discover --verbose tests/scripts ||
  failed+=("Python tests")
if $lint && command -v nvcc >/dev/null; then  # the benchmark's exit 2 means that there is no GPU
  { CMAKE_GENERATOR=Ninja cmake -S . -B build/cuda -DMENISCUS_CUDA=ON && build gpu_benchmark build/cuda &&
    { build/cuda/gpu_benchmark 1e5 20 || (($? == 2)); }; } || failed+=("the GPU's code")
fi
if $lint; then tests/lint.sh || failed+=("linters"); fi

for part in "${failed[@]}"; do echo "FAILED: $part" >&2; done
((${#failed[@]} == 0))
