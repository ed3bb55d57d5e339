find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(prometheus-cpp REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
# The CMake packages of these differ from release to release, or are missing.
find_program(FLATC flatc REQUIRED)
find_path(FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_package(httplib QUIET)
if(NOT httplib_FOUND)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::httplib)
endif()

set(schema ${CMAKE_CURRENT_SOURCE_DIR}/game/replay/replay.fbs)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${generated}/replay_generated.h
  COMMAND ${FLATC} --cpp -o ${generated} ${schema} DEPENDS ${schema} VERBATIM)

tickmarch_layer(server)
target_sources(tickmarch_server PRIVATE ${generated}/replay_generated.h)
target_include_directories(tickmarch_server SYSTEM PRIVATE
  ${generated} ${FLATBUFFERS_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR} ${ZSTD_INCLUDE_DIR})
target_compile_definitions(tickmarch_server PRIVATE TICKMARCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(tickmarch_server
  PUBLIC tickmarch::sim tickmarch::net fmt::fmt
  PRIVATE httplib::httplib nlohmann_json::nlohmann_json prometheus-cpp::core spdlog::spdlog
          PkgConfig::sodium Threads::Threads tomlplusplus::tomlplusplus ${ZSTD_LIBRARY})
if(fmt_VERSION VERSION_GREATER_EQUAL 12.2)
  # From this release on, fmt/core.h has fmt::format only when asked.
  target_compile_definitions(tickmarch_server PUBLIC FMT_DEPRECATED_HEAVY_CORE)
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS modes/rules/default.toml)
file(READ modes/rules/default.toml default_rules)
configure_file(modes/rules/default_rules.cpp.in default_rules.cpp @ONLY)
target_sources(tickmarch_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/default_rules.cpp)
# It runs once at start, and optimising the library in it takes longer than it saves.
set_source_files_properties(game/text/toml_parser.cpp PROPERTIES COMPILE_OPTIONS -O0)
