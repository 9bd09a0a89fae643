#!/usr/bin/env bash
# Usage: tests/benchmarks/gpu/run.sh [PARTICLES [STEPS]]
# Builds build/gpu_benchmark with nvcc alone, and runs it. NVCC_ARCH is nvcc's -arch, by default this machine's GPU.
set -euo pipefail
cd "$(dirname "$0")/../../.."

command -v nvcc >/dev/null || { echo "nvcc is not on PATH; load the CUDA toolkit, 12 or later" >&2 && exit 1; }
architecture=sm_75
if nvidia-smi --list-gpus >/dev/null 2>&1; then architecture=native; fi
mapfile -t options <src/sph/targets/nvcc_options.txt
mkdir -p build
nvcc "${options[@]}" -O3 -DNDEBUG -arch="${NVCC_ARCH:-$architecture}" -lineinfo -DMENISCUS_THRUST -Xcompiler=-Wno-psabi \
  -Iinclude -Isrc -o build/gpu_benchmark tests/benchmarks/gpu/dam.cpp src/sph/targets/{gpu.cu,emulated.cpp} \
  src/particles/piece_numbers.cpp src/core/timers.cpp
exec build/gpu_benchmark "$@"
