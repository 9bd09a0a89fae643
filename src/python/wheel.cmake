# What `pip install .` installs: the package and the program. pyproject.toml adds the commands.

set_target_properties(meniscus PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS meniscus DESTINATION ${SKBUILD_SCRIPTS_DIR})
install_python_package(meniscus)
