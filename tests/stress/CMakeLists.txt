add_executable(stress stress.cpp audit.cpp random_scene.cpp)
target_compile_options(stress PRIVATE -Wall -Wextra)
target_link_libraries(stress PRIVATE meniscus_app)

# One quick scene of each kind; run.sh runs a hundred.
function(stress_test ranks)
  add_test(NAME stress.ranks${ranks}
           COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:stress> ${ARGN})
  set_tests_properties(stress.ranks${ranks} PROPERTIES TIMEOUT 900 PROCESSORS ${ranks} ENVIRONMENT "${mpi_environment}")
endfunction()
stress_test(1 5 11 13)
stress_test(2 21 38)
stress_test(3 1)
stress_test(4 9)
