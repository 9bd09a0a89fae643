# The SPH model's code for a device: for Thrust's host back end wherever Thrust is found, and for a GPU on request.

option(MENISCUS_CUDA "Build the SPH model for NVIDIA GPUs too, with nvcc" OFF)
option(MENISCUS_THRUST "Build the SPH model's device code for the processor too, if Thrust is found" ON)

if(MENISCUS_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "The oldest GPU to build for; the driver compiles that for later ones")
  endif()
  enable_language(CUDA)
  require_version(nvcc ${CMAKE_CUDA_COMPILER_VERSION} 12)
  find_package(CUDAToolkit REQUIRED)

  # A target of its own, since the options of MPI and OpenMP are not nvcc's.
  add_library(meniscus_gpu OBJECT ${CMAKE_CURRENT_LIST_DIR}/gpu.cu)
  file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/nvcc_options.txt nvcc_options)
  target_compile_options(meniscus_gpu PRIVATE ${nvcc_options})
  target_include_directories(meniscus_gpu PRIVATE ${PROJECT_SOURCE_DIR}/include)
  set_target_properties(meniscus_gpu PROPERTIES UNITY_BUILD OFF)
  foreach(property CXX_STANDARD CXX_STANDARD_REQUIRED CXX_EXTENSIONS)  # CMake 3.25.1 cannot ask nvcc for C++20
    set_property(TARGET meniscus_gpu PROPERTY ${property})
  endforeach()
  target_sources(meniscus_sph PRIVATE $<TARGET_OBJECTS:meniscus_gpu>)
  target_compile_definitions(meniscus_sph PRIVATE MENISCUS_CUDA)
  target_link_libraries(meniscus_sph PRIVATE ${CUDA_cudart_static_LIBRARY} ${CMAKE_DL_LIBS} rt)

  add_executable(gpu_benchmark EXCLUDE_FROM_ALL tests/benchmarks/gpu/dam.cpp src/sph/targets/emulated.cpp
                 src/particles/piece_numbers.cpp src/core/timers.cpp $<TARGET_OBJECTS:meniscus_gpu>)
  target_include_directories(gpu_benchmark PRIVATE include src)
  target_compile_definitions(gpu_benchmark PRIVATE MENISCUS_THRUST)
  target_compile_options(gpu_benchmark PRIVATE ${common_options} -Wno-psabi)
  target_link_libraries(gpu_benchmark PRIVATE CUDA::cudart_static)
  find_path(CUDA_THRUST_DIR thrust/version.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl REQUIRED)
  target_include_directories(gpu_benchmark SYSTEM PRIVATE ${CUDA_THRUST_DIR})
endif()

if(MENISCUS_THRUST)
  find_path(THRUST_INCLUDE_DIR thrust/version.h PATHS ${CUDA_THRUST_DIR} PATH_SUFFIXES cccl)
endif()
if(MENISCUS_THRUST AND THRUST_INCLUDE_DIR)
  add_library(meniscus_thrust INTERFACE IMPORTED GLOBAL)
  target_include_directories(meniscus_thrust INTERFACE ${THRUST_INCLUDE_DIR})
  target_compile_definitions(meniscus_thrust INTERFACE MENISCUS_THRUST)
  target_link_libraries(meniscus_sph PRIVATE $<BUILD_INTERFACE:meniscus_thrust>)
else()
  message(STATUS "Without Thrust, sph.device: emulated and its tests are left out")
endif()
