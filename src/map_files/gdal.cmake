# GDAL is optional, and is not linked: the program loads it when a map needs it.
find_package(GDAL 3.2)
if(GDAL_FOUND)
  get_target_property(gdal_library GDAL::GDAL LOCATION)
  file(REAL_PATH ${gdal_library} gdal_library)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)\\..*$" "\\1" gdal_library ${gdal_library})  # the name that outlasts an update
  target_include_directories(meniscus_map_files SYSTEM PRIVATE $<TARGET_PROPERTY:GDAL::GDAL,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(meniscus_map_files PRIVATE MENISCUS_GDAL_LIBRARY="${gdal_library}")
else()
  message(STATUS "Without GDAL, Meniscus will read no GeoTIFF")
endif()
