# What `cmake --install` installs: the library, its headers, the command, and the files by which
# find_package and pkg-config find them.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/cltensor")
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(cltensor_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")

install(TARGETS ${libraries} EXPORT cltensor)
install(TARGETS cltensor_cli)
install(DIRECTORY include/cltensor TYPE INCLUDE)
install(EXPORT cltensor NAMESPACE cltensor:: FILE cltensorConfig.cmake DESTINATION "${package_dir}")
write_basic_package_version_file(cltensorConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/cltensorConfigVersion.cmake" DESTINATION "${package_dir}")

file(RELATIVE_PATH PC_TO_PREFIX "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
list(JOIN installed_dependencies " -l" PC_PRIVATE_LIBRARIES)
configure_file(cmake/cltensor.pc.in cltensor.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/cltensor.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
