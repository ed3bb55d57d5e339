# The Debian package. It depends on what the program loads, and recommends what building against
# it needs, so that a container can leave that out.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT Tickmarch CACHE STRING "The maintainer of the package")
set(CPACK_PACKAGE_DESCRIPTION
  "Hosts real-time strategy matches over UDP and logs their replays. It comes
with the client libraries, and with the headers for writing game modes.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_TICKMARCH_LIBRARIES ${net_libraries} ${server_libraries})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/deb_recommends.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
if(PROJECT_IS_TOP_LEVEL)
  include(CPack)
endif()
