# How sources are compiled. Most of the time goes into Eigen's templates, which every unit instantiates afresh.

if(NOT EXISTS ${CMAKE_BINARY_DIR}/CMakeCache.txt)
  option(CMAKE_UNITY_BUILD "Compile each folder as one unit: quicker from clean, slower after an edit" ON)
endif()
if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "ccache" AND NOT DEFINED CMAKE_DISABLE_PRECOMPILE_HEADERS)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)  # as it comes, ccache keeps nothing that was compiled with one
endif()

# With -fPIC and interposition a kernel's AVX2 copy could not take in what it calls, and would pass it vectors wrongly.
set(common_options -Wall -Wextra -ffp-contract=off -fno-math-errno -fno-semantic-interposition)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND common_options --param=ggc-min-heapsize=1000000)  # KiB that GCC may fill before it collects garbage
endif()
set(common_headers <algorithm> <cmath> <filesystem> <functional> <map> <memory> <optional> <span> <string> <variant>
                   <vector> <fmt/format.h> <Eigen/Core> <Eigen/Geometry>)

# Makes one unit of the sources in each folder, or in each set of folders that `share_unit` has named.
function(unite_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  # GCC takes a source file that is included for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(DEFINED unit_of_${group})
      set(group ${unit_of_${group}})
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# The later folders join the unit of the first.
function(share_unit first)
  foreach(folder ${ARGN})
    set(unit_of_${folder} ${first} PARENT_SCOPE)
  endforeach()
endfunction()
