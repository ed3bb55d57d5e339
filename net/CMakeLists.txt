find_package(tl-expected REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET GLOBAL libsodium)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
# Only headers are used, and the CMake packages differ in name from release to release.
find_path(ASIO_INCLUDE_DIR asio/ip/udp.hpp REQUIRED)
find_path(FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)
find_program(FLATC flatc REQUIRED)

set(schema ${CMAKE_CURRENT_SOURCE_DIR}/schema/tickmarch.fbs)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${generated}/tickmarch_generated.h
  COMMAND ${FLATC} --cpp --scoped-enums -o ${generated} ${schema}
  DEPENDS ${schema} VERBATIM)

tickmarch_layer(net EXCLUDE "^bindings/")
target_sources(tickmarch_net PRIVATE ${generated}/tickmarch_generated.h)
target_include_directories(tickmarch_net SYSTEM
  PRIVATE ${generated} ${ASIO_INCLUDE_DIR} ${FLATBUFFERS_INCLUDE_DIR})
target_compile_definitions(tickmarch_net PRIVATE ASIO_NO_DEPRECATED)
target_link_libraries(tickmarch_net
  PUBLIC tl::expected
  PRIVATE PkgConfig::sodium PkgConfig::zstd Threads::Threads)

add_subdirectory(bindings)
