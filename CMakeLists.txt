cmake_minimum_required(VERSION 3.22)
project(meniscus VERSION 0.1.0 LANGUAGES CXX)

option(MENISCUS_TESTS "Build the tests" ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Most of a file's time goes into Eigen's templates, so a new build folder compiles each source folder as one unit.
if(NOT EXISTS ${CMAKE_BINARY_DIR}/CMakeCache.txt)
  option(CMAKE_UNITY_BUILD "Compile each folder as one unit: quicker from clean, slower after an edit" ON)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)  # for the Python module
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(src/dependencies.cmake)
include(GNUInstallDirs)

function(unite_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  # GCC takes a source file that is included for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# One library for each folder of src/, which links only to lower layers. A folder's tests are in tests/<folder>.
function(meniscus_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${folder}/*.cpp)
  add_library(meniscus_${folder} STATIC ${sources})
  unite_by_folder(meniscus_${folder} ${sources})
  target_include_directories(meniscus_${folder} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_options(meniscus_${folder} PRIVATE -Wall -Wextra -ffp-contract=off -fno-math-errno)
  # With -fPIC a kernel's AVX2 copy could not take in what it calls, and would pass vectors to it the wrong way.
  target_compile_options(meniscus_${folder} PRIVATE -fno-semantic-interposition)
  target_link_libraries(meniscus_${folder} PUBLIC ${ARGN})
  set(meniscus_layers ${meniscus_layers} meniscus_${folder} PARENT_SCOPE)
endfunction()

meniscus_layer(core Eigen3::Eigen fmt::fmt ICU::uc)
meniscus_layer(geometry meniscus_core)
meniscus_layer(mesh_files meniscus_geometry)
meniscus_layer(map_files meniscus_core PNG::PNG ${CMAKE_DL_LIBS})
include(src/map_files/gdal.cmake)
meniscus_layer(parallel meniscus_core MPI::MPI_CXX PkgConfig::PETSC)
meniscus_layer(solver meniscus_parallel)
meniscus_layer(input meniscus_mesh_files meniscus_map_files meniscus_parallel yaml-cpp::yaml-cpp)
meniscus_layer(io meniscus_parallel HDF5::HDF5 ZLIB::ZLIB nlohmann_json::nlohmann_json)
meniscus_layer(grid meniscus_parallel)
target_compile_options(meniscus_grid PUBLIC -Wno-psabi)  # for vectors as arguments
set_source_files_properties(src/geometry/triangle_tree.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)
meniscus_layer(surface meniscus_parallel meniscus_geometry)
meniscus_layer(particles meniscus_parallel OpenMP::OpenMP_CXX)
target_compile_options(meniscus_particles PUBLIC -fno-math-errno -Wno-psabi)  # for vector square roots and arguments
meniscus_layer(bodies meniscus_geometry)
meniscus_layer(model meniscus_parallel meniscus_bodies)
meniscus_layer(membrane meniscus_grid meniscus_surface meniscus_solver meniscus_model)
target_include_directories(meniscus_membrane PRIVATE src)  # its folders include each other
meniscus_layer(sph meniscus_model meniscus_particles)
meniscus_layer(cellular meniscus_parallel meniscus_map_files)
meniscus_layer(app meniscus_membrane meniscus_sph meniscus_cellular meniscus_input meniscus_io CLI11::CLI11)
# These options let the cellular loops use vectors with no masks. None of them reorders or rounds any arithmetic.
set(kernel_options -fno-trapping-math -ffinite-math-only -fno-signed-zeros)
set_source_files_properties(src/cellular/census.cpp src/cellular/local_rules.cpp src/cellular/rain.cpp
                            src/cellular/shallow_water.cpp PROPERTIES COMPILE_OPTIONS "${kernel_options}")
set_source_files_properties(src/app/version.cpp PROPERTIES COMPILE_DEFINITIONS MENISCUS_VERSION="${PROJECT_VERSION}")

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
