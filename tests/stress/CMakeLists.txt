add_executable(stress stress.cpp audit.cpp quiet_scene.cpp violent_scene.cpp)
target_compile_options(stress PRIVATE -Wall -Wextra)
target_link_libraries(stress PRIVATE meniscus_app)

# One quick scene of each kind; run.sh runs a hundred of the violent and of the quiet.
function(stress_test name ranks)
  add_test(NAME stress.${name}.ranks${ranks}
           COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:stress> ${ARGN})
  set_tests_properties(stress.${name}.ranks${ranks} PROPERTIES
                       TIMEOUT 900 PROCESSORS ${ranks} ENVIRONMENT "${mpi_environment}")
endfunction()
stress_test(violent 1 5 11 13)
stress_test(violent 2 21 38)
stress_test(violent 3 1)
stress_test(violent 4 9)
stress_test(quiet 1 --quiet 0 1 2 3 4 5)
stress_test(quiet 2 --quiet 6 7)
