cmake_minimum_required(VERSION 3.22)
project(meniscus VERSION 0.1.0 LANGUAGES CXX)

option(MENISCUS_TESTS "Build the tests" ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)  # for the Python module
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(src/dependencies.cmake)
include(src/compiling.cmake)
include(GNUInstallDirs)

# One library for each folder of src/, which links only to lower layers. A folder's tests are in tests/<folder>.
function(meniscus_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${folder}/*.cpp)
  add_library(meniscus_${folder} STATIC ${sources})
  unite_by_folder(meniscus_${folder} ${sources})
  target_include_directories(meniscus_${folder} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_options(meniscus_${folder} PRIVATE ${common_options})
  target_link_libraries(meniscus_${folder} PUBLIC ${ARGN})
  set(meniscus_layers ${meniscus_layers} meniscus_${folder} PARENT_SCOPE)
endfunction()

meniscus_layer(core Eigen3::Eigen fmt::fmt ICU::uc)
# Loading two numbers of a Vec3 at once stalls on the stores that have just written them singly.
target_compile_definitions(meniscus_core PUBLIC EIGEN_UNALIGNED_VECTORIZE=0)
meniscus_layer(geometry meniscus_core)
meniscus_layer(mesh_files meniscus_geometry)
meniscus_layer(map_files meniscus_core PNG::PNG ${CMAKE_DL_LIBS})
include(src/map_files/gdal.cmake)
meniscus_layer(parallel meniscus_core MPI::MPI_CXX PkgConfig::PETSC)
meniscus_layer(solver meniscus_parallel)
meniscus_layer(input meniscus_mesh_files meniscus_map_files meniscus_parallel yaml-cpp::yaml-cpp)
meniscus_layer(io meniscus_parallel ZLIB::ZLIB nlohmann_json::nlohmann_json)
target_link_libraries(meniscus_io PRIVATE HDF5::HDF5)
meniscus_layer(grid meniscus_parallel)
target_compile_options(meniscus_grid PUBLIC -Wno-psabi)  # for vectors as arguments
target_compile_options(meniscus_geometry PRIVATE -Wno-psabi)
meniscus_layer(surface meniscus_parallel meniscus_geometry)
meniscus_layer(particles meniscus_parallel OpenMP::OpenMP_CXX)
target_compile_options(meniscus_particles PUBLIC -fno-math-errno -Wno-psabi)  # for vector square roots and arguments
meniscus_layer(bodies meniscus_geometry)
meniscus_layer(model meniscus_parallel meniscus_bodies)
share_unit(membrane output energy contact_lines)
share_unit(step corrections ledger droplets air soap)
share_unit(thin_walls cut_cells start)
share_unit(system flow ports)
meniscus_layer(membrane meniscus_grid meniscus_surface meniscus_solver meniscus_model)
target_include_directories(meniscus_membrane PRIVATE src)  # its folders include each other
meniscus_layer(sph meniscus_model meniscus_particles)
include(src/sph/targets/targets.cmake)
meniscus_layer(cellular meniscus_parallel meniscus_map_files)
meniscus_layer(app meniscus_membrane meniscus_cellular meniscus_input meniscus_io CLI11::CLI11)
target_link_libraries(meniscus_app INTERFACE $<LINK_ONLY:meniscus_sph>)  # without its option for OpenMP
# These options let the cellular loops use vectors with no masks. None of them reorders or rounds any arithmetic.
set(kernel_options -fno-trapping-math -ffinite-math-only -fno-signed-zeros)
set_source_files_properties(src/cellular/census.cpp src/cellular/local_rules.cpp src/cellular/rain.cpp
                            src/cellular/shallow_water.cpp
                            PROPERTIES COMPILE_OPTIONS "${kernel_options}" SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(src/app/version.cpp PROPERTIES COMPILE_DEFINITIONS MENISCUS_VERSION="${PROJECT_VERSION}")

# A precompiled header serves only units with its own options, which MPI, OpenMP and HDF5 change. GCC also gives them
# its level of optimisation.
target_precompile_headers(meniscus_parallel PRIVATE ${common_headers})
foreach(folder solver grid surface model membrane cellular)
  target_precompile_headers(meniscus_${folder} REUSE_FROM meniscus_parallel)
endforeach()
# These folders have no loops that gain from more.
foreach(folder mesh_files map_files bodies)
  target_compile_options(meniscus_${folder} PRIVATE $<$<CONFIG:Release>:-O2>)
endforeach()
foreach(folder input io app)
  target_compile_options(meniscus_${folder} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

# All the layers as one target, for other projects.
add_library(meniscus_library INTERFACE)
add_library(meniscus::meniscus ALIAS meniscus_library)
set_target_properties(meniscus_library PROPERTIES EXPORT_NAME meniscus)
target_compile_features(meniscus_library INTERFACE cxx_std_20)
target_link_libraries(meniscus_library INTERFACE meniscus_app)

add_executable(meniscus src/main.cpp)
target_compile_options(meniscus PRIVATE -Wall -Wextra)
target_link_libraries(meniscus PRIVATE meniscus::meniscus)

include(src/python/package.cmake)
if(SKBUILD)
  include(src/python/wheel.cmake)
else()
  include(src/install.cmake)
endif()

if(MENISCUS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
