# print_hashes. As a project of its own it builds only maps, sim and the game modes, which a
# cross-compiler can do with nothing but header-only libraries.
cmake_minimum_required(VERSION 3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(tickmarch_portable LANGUAGES CXX)
  set(TICKMARCH_BAKING OFF CACHE BOOL "")
  set(TICKMARCH_WERROR ON)
  include(../../tools/cmake/compiler.cmake)
  include(../../tools/cmake/layers.cmake)
  add_subdirectory(${TICKMARCH_ROOT}/maps maps)
  add_subdirectory(${TICKMARCH_ROOT}/sim sim)

  file(GLOB sources ${TICKMARCH_ROOT}/server/game/*.cpp ${TICKMARCH_ROOT}/server/game/fog/*.cpp
                    ${TICKMARCH_ROOT}/server/game/scenario/mode_registry.cpp ${TICKMARCH_ROOT}/server/modes/skirmish/*.cpp)
  add_library(game STATIC ${sources} ${TICKMARCH_ROOT}/server/game/text/escape.cpp no_rules_file.cpp)
  add_library(tickmarch::server ALIAS game)
  tickmarch_expose_headers(game server)
  tickmarch_expose_headers(game net)
  tickmarch_unite(game)
  target_compile_definitions(game PRIVATE FMT_HEADER_ONLY)
  target_link_libraries(game PUBLIC tickmarch::sim)
else()
  # Never built here; it gives clang-tidy a compile command for the file.
  add_library(no_rules_file OBJECT EXCLUDE_FROM_ALL no_rules_file.cpp)
  target_link_libraries(no_rules_file PRIVATE tickmarch::server)
endif()

add_executable(print_hashes print_hashes.cpp melee.cpp ../sim/support/chaos.cpp)
tickmarch_expose_headers(print_hashes tests)
target_link_libraries(print_hashes PRIVATE tickmarch::server)
