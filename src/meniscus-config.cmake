# find_package(meniscus) reads this file, and gets the target meniscus::meniscus.

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/meniscus-targets.cmake)
