find_package(GTest REQUIRED)
require_version(GoogleTest "${GTest_VERSION}" 1.12)

add_library(test_main STATIC support/main.cpp)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_main PUBLIC meniscus_parallel GTest::gtest)

set(mpi_environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMP_NUM_THREADS=1
    MPIR_CVAR_CH4_PROGRESS_THROTTLE=1 MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT=20)

set(test_seconds 900)
if(NOT CMAKE_BUILD_TYPE STREQUAL Release)
  set(test_seconds 36000)
endif()

# Builds tests/<folder>/*.cpp into test_<folder>, and runs it on each of the given rank counts.
function(meniscus_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test_${folder} ${sources})
  unite_by_folder(test_${folder} ${sources})
  target_compile_options(test_${folder} PRIVATE ${common_options} -O1)
  target_compile_definitions(test_${folder} PRIVATE MENISCUS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(test_${folder} PRIVATE meniscus_${folder} test_main)
  if(folder MATCHES "membrane|sph|cellular")
    target_link_libraries(test_${folder} PRIVATE meniscus_app)  # a model's tests are whole cases
  endif()
  if(folder STREQUAL core)
    target_precompile_headers(test_core PRIVATE ${common_headers} <gtest/gtest.h>)
  elseif(NOT folder MATCHES "^(sph|io)$")  # which have the options of OpenMP and HDF5
    target_precompile_headers(test_${folder} REUSE_FROM test_core)
  endif()
  foreach(ranks ${ARGN})
    add_test(NAME ${folder}.ranks${ranks}
             COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:test_${folder}>)
    set_tests_properties(${folder}.ranks${ranks} PROPERTIES
                         TIMEOUT ${test_seconds} PROCESSORS ${ranks} ENVIRONMENT "${mpi_environment}")
  endforeach()
endfunction()

meniscus_tests(core 1)
meniscus_tests(geometry 1)
target_link_libraries(test_geometry PRIVATE meniscus_mesh_files)  # for the shapes that come from files
meniscus_tests(mesh_files 1)
meniscus_tests(map_files 1)
meniscus_tests(parallel 1 3 5)
meniscus_tests(solver 1 3 5)
meniscus_tests(input 1 2)
meniscus_tests(io 1 3)
target_link_libraries(test_io PRIVATE HDF5::HDF5)
meniscus_tests(grid 1 4)
meniscus_tests(surface 1 4)
target_include_directories(test_surface PRIVATE ${PROJECT_SOURCE_DIR}/src)  # for the editor
meniscus_tests(bodies 1)
meniscus_tests(membrane 1 3)
target_include_directories(test_membrane PRIVATE ${PROJECT_SOURCE_DIR}/src)  # for the terms of the energy
meniscus_tests(sph 1 3)
target_link_libraries(test_sph PRIVATE $<TARGET_NAME_IF_EXISTS:meniscus_thrust>)
meniscus_tests(cellular 1 3)
target_include_directories(test_cellular PRIVATE ${PROJECT_SOURCE_DIR}/src)  # for the roots
meniscus_tests(app 1 2)
add_subdirectory(stress)

# The example cases at full size, which take too long for CTest.
add_executable(validation validation/validation.cpp validation/scenes.cpp)
unite_by_folder(validation validation/validation.cpp validation/scenes.cpp)
target_compile_options(validation PRIVATE ${common_options} -O1)
target_precompile_headers(validation REUSE_FROM test_core)
target_compile_definitions(validation PRIVATE MENISCUS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(validation PRIVATE meniscus_app test_main)

file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*.cpp)
foreach(source ${benchmarks})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_compile_options(${name} PRIVATE ${common_options})
  target_link_libraries(${name} PRIVATE meniscus_app)
  if(name MATCHES sph)
    target_link_libraries(${name} PRIVATE meniscus_sph)
  endif()
endforeach()

# scripts/test_install.py builds the example against an installation. This target tells clang-tidy how to read it.
add_executable(floating_ball EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/docs/example/floating_ball.cpp)
target_link_libraries(floating_ball PRIVATE meniscus::meniscus)
