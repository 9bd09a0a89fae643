# shellcheck shell=bash
# Installing, building and starting MPI on one machine. Sourced by jobs/demo.sh and tests/run.sh, in the checkout's root.

build_packages=(g++ cmake ninja-build pkg-config openmpi-bin libpetsc-real-dev libhdf5-openmpi-dev libeigen3-dev
  libyaml-cpp-dev libfmt-dev libcli11-dev nlohmann-json3-dev zlib1g-dev libpng-dev libicu-dev libgdal-dev libgtest-dev)
# shellcheck disable=SC2034  # for the scripts that source this one
postprocess_packages=(python3-h5py python3-matplotlib python3-yaml python3-gdal gdal-bin python3-paraview
  xvfb xauth libgl1-mesa-dri ffmpeg)

may_use_sudo() {
  command -v sudo >/dev/null && { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }
}

# Installs whichever of the build's packages and the given ones are missing.
install_packages() {
  local package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. You need the equivalents of: ${build_packages[*]} $*" >&2
    return
  fi
  for package in "${build_packages[@]}" "$@"; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if [[ $(id -u) != 0 ]]; then
    if ! may_use_sudo; then
      echo "Packages are missing, and you may not install them. Ask an administrator to run:" >&2
      echo "  apt-get update && apt-get install --no-install-recommends ${missing[*]}" >&2
      echo "docs/cluster.md shows how to build against libraries that are installed elsewhere." >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -q
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -q --yes --no-remove --no-install-recommends "${missing[@]}"
}

# One compiler for each core, as far as there is 1.5 GiB of memory for each.
parallel_compilers() {
  awk -v cores="$(env -u OMP_NUM_THREADS nproc)" \
    '/^MemAvailable/ { fit = int($2 / 1572864); print (fit < 1 ? 1 : fit < cores ? fit : cores) }' /proc/meminfo
}

# Builds a target into build/.
build() {
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S . -B build
  cmake --build build --target "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(parallel_compilers)}"
}

# Lets Open MPI run as root, as in a container, and with more ranks than there are cores.
allow_any_machine() {
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMP_NUM_THREADS=1
}
