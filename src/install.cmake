# What `cmake --install` and CPack's Debian package hold.

include(CMakePackageConfigHelpers)
set(data_folder ${CMAKE_INSTALL_DATADIR}/meniscus)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/meniscus)

# The program remembers where a cluster's modules keep their libraries.
set_target_properties(meniscus PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS meniscus)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY inputs jobs DESTINATION ${data_folder} USE_SOURCE_PERMISSIONS
        REGEX "/(demo\\.sh|setup\\.sh|__pycache__)$" EXCLUDE)

# Installs a relative link, so that the installation can be moved. Both paths are under the prefix.
function(install_link link target)
  cmake_path(GET link PARENT_PATH folder)
  cmake_path(RELATIVE_PATH target BASE_DIRECTORY ${folder})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links/${folder})
  file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/links/${link} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/links/${link} DESTINATION ${folder})
endfunction()

# Python looks in site-packages under its own prefix and under ~/.local; Debian's looks in dist-packages under /usr and
# /usr/local. Each command starts the Python of this build, and lies beside a link to the package.
if(Python_Interpreter_FOUND)
  set(python_folder lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR})
  install_python_package(${python_folder}/site-packages/meniscus)
  install_link(${data_folder}/postprocess/meniscus ${python_folder}/site-packages/meniscus)
  if(Python_SITELIB MATCHES dist-packages)
    install_link(${python_folder}/dist-packages/meniscus ${python_folder}/site-packages/meniscus)
  endif()
  file(GLOB commands CONFIGURE_DEPENDS postprocess/meniscus-*)
  foreach(command ${commands})
    cmake_path(GET command FILENAME name)
    file(READ ${command} script)
    string(REPLACE /usr/bin/python3 ${Python_EXECUTABLE} script "${script}")
    file(WRITE ${PROJECT_BINARY_DIR}/commands/${name} "${script}")
    install(PROGRAMS ${PROJECT_BINARY_DIR}/commands/${name} DESTINATION ${data_folder}/postprocess)
    install_link(${CMAKE_INSTALL_BINDIR}/${name} ${data_folder}/postprocess/${name})
  endforeach()
endif()

# The headers of the manual's C++ interface, and those that they include.
set(pending meniscus/app/run.hpp meniscus/app/simulation.hpp meniscus/input/case_file.hpp meniscus/parallel/runtime.hpp)
while(pending)
  list(POP_FRONT pending header)
  if(NOT header IN_LIST installed_headers)
    list(APPEND installed_headers ${header})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES include/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/${header})
    file(STRINGS include/${header} includes REGEX "^#include \"meniscus/")
    list(TRANSFORM includes REPLACE "^#include \"([^\"]*)\".*" "\\1")
    list(APPEND pending ${includes})
  endif()
endwhile()
install(TARGETS ${meniscus_layers} meniscus_library EXPORT meniscus-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT meniscus-targets NAMESPACE meniscus:: DESTINATION ${package_folder})
write_basic_package_version_file(meniscus-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES src/meniscus-config.cmake src/dependencies.cmake ${PROJECT_BINARY_DIR}/meniscus-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Meniscus project" CACHE STRING "The Maintainer field of the Debian package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Parallel simulation of liquids with surface tension")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Couples a liquid, its surface and floating rigid bodies, on any number of MPI ranks.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-h5py, python3-matplotlib, python3-yaml")
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS python3-paraview python3-mpi4py python3-gdal xvfb xauth ffmpeg
       libpetsc-real-dev libhdf5-openmpi-dev libeigen3-dev libyaml-cpp-dev libfmt-dev libcli11-dev zlib1g-dev
       libpng-dev libicu-dev nlohmann-json3-dev)
include(CPack)
