# Everything that Meniscus builds and tests with, for a user who may not install system packages.
# jobs/demo.sh and tests/run.sh make this environment in build/conda when they need it.
name: meniscus
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc_linux-64
  - gxx_linux-64
  - cmake
  - ninja
  - pkg-config
  - mpich
  - petsc=*=real_*
  - hdf5=*=mpi_mpich_*
  - eigen
  - yaml-cpp
  - fmt
  - cli11
  - nlohmann_json
  - zlib
  - libpng
  - icu
  - gtest
  - gdal
  - cccl
  - python
  - pybind11
  - mpi4py
  - h5py
  - matplotlib-base
  - pyyaml
variables:
  MENISCUS_PYTHON: python3
