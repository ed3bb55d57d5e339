# The client SDK: the C ABI's shared library, and all that `cmake --install --component sdk` gives.
include(GNUInstallDirs)

add_library(tickmarch_client SHARED c/client_c.cpp c/match_c.cpp)
add_library(tickmarch::client ALIAS tickmarch_client)
tickmarch_expose_headers(tickmarch_client net)
target_link_libraries(tickmarch_client PRIVATE tickmarch::net)
set_target_properties(tickmarch_client PROPERTIES
  VERSION 1.0.0 SOVERSION 1 CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(tickmarch_client PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/c/exports.map)
endif()

install(TARGETS tickmarch_client tickmarch_net COMPONENT sdk)
install(FILES ../client.h ../client_c.h ../datagram.h ../keys.h ../result.h ../types.h
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tickmarch/net COMPONENT sdk)
install(DIRECTORY ../schema csharp python
        DESTINATION ${CMAKE_INSTALL_DATADIR}/tickmarch COMPONENT sdk
        PATTERN __pycache__ EXCLUDE PATTERN .mypy_cache EXCLUDE)

function(install_package package description requires libraries)
  file(RELATIVE_PATH up_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  configure_file(package.pc.in ${package}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${package}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT sdk)
endfunction()
install_package(tickmarch-client "Tickmarch client library for C" "" -ltickmarch_client)
install_package(tickmarch-net "Tickmarch client library for C++" "libsodium libzstd"
                "-ltickmarch_net -pthread")
