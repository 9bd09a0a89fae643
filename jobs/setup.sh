# shellcheck shell=bash
# Installing, building and starting MPI on one machine. Sourced by jobs/demo.sh and tests/run.sh, in the checkout's root.

build_packages=(g++ cmake ninja-build pkg-config openmpi-bin libpetsc-real-dev libhdf5-openmpi-dev libeigen3-dev
  libyaml-cpp-dev libfmt-dev libcli11-dev nlohmann-json3-dev zlib1g-dev libpng-dev libicu-dev libgdal-dev libgtest-dev
  pybind11-dev python3-dev libthrust-dev)
# shellcheck disable=SC2034  # for the scripts that source this one
postprocess_packages=(python3-h5py python3-matplotlib python3-yaml python3-gdal gdal-bin python3-paraview
  xvfb xauth libgl1-mesa-dri ffmpeg)

is_debian() { grep --quiet --no-messages --line-regexp ID=debian /etc/os-release; }

may_use_sudo() {
  command -v sudo >/dev/null && { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }
}

environment=$PWD/build/conda

# As `micromamba activate` would, but with no need for it or for a shell that it has prepared.
activate_environment() {
  local script
  export CONDA_PREFIX=$environment PATH=$environment/bin:$PATH CMAKE_PREFIX_PATH=$environment MENISCUS_PYTHON=python3
  set +u
  for script in "$environment"/etc/conda/activate.d/*.sh; do
    # shellcheck source=/dev/null
    [[ ! -e $script ]] || source "$script" >/dev/null
  done
  set -u
}

# Makes environment.yml in build/conda, unless that is done. Fails with these lines of advice if nothing here can.
use_environment() {
  local manager
  if ! cmp --quiet environment.yml "$environment/made_from.yml"; then
    if ! manager=$(type -P micromamba || type -P mamba || type -P conda); then
      printf '%s\n' "Libraries are missing. They need no root if micromamba, mamba or conda is on PATH." \
        "Try 'module avail conda', or put the one file of micromamba in ~/.local/bin:" \
        "  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" "$@" \
        "docs/cluster.md shows how to build against a cluster's own modules." >&2
      return 1
    fi
    echo "Making the environment $environment, of about 2 GB"
    rm -rf "$environment" "${environment%/*}"/{CMakeCache.txt,CMakeFiles}  # which remember another compiler and MPI
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$manager" env create --prefix "$environment" --file environment.yml ||
      { rm -rf "$environment" && return 1; }
    cp environment.yml "$environment/made_from.yml"
  fi
  activate_environment
}

# Installs whichever of the build's packages and the given ones are missing. Where it may not, or on a system that is
# not Debian and has no PETSc loaded, it uses the conda-forge environment, and from then on.
install_packages() {
  local package missing=() as_root=()
  if [[ ! -d $environment ]] && ! is_debian && pkg-config --exists PETSc 2>/dev/null; then
    echo "Building against the PETSc that pkg-config finds, and the libraries around it"
    return
  elif [[ -d $environment ]] || ! is_debian; then
    use_environment
    return
  fi
  for package in "${build_packages[@]}" "$@"; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if [[ $(id -u) != 0 ]]; then
    if ! may_use_sudo; then
      use_environment "Or ask an administrator to run:" \
        "  apt-get update && apt-get install --no-install-recommends ${missing[*]}"
      return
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

# build TARGET [FOLDER]
build() {
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S . -B "${2:-build}" &&
    cmake --build "${2:-build}" --target "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(parallel_compilers)}"
}

# Lets MPI run as root, as in a container, and with more ranks than there are cores.
allow_any_machine() {
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMP_NUM_THREADS=1
  export MPIR_CVAR_CH4_PROGRESS_THROTTLE=1 MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT=20
}
