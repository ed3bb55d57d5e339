# print_hashes. As a project of its own it builds only maps and sim, which a cross-compiler can do
# with nothing but header-only libraries.
cmake_minimum_required(VERSION 3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(tickmarch_portable LANGUAGES CXX)
  set(TICKMARCH_BAKING OFF CACHE BOOL "")
  set(TICKMARCH_WERROR ON)
  include(../../../tools/cmake/compiler.cmake)
  include(../../../tools/cmake/layers.cmake)
  add_subdirectory(${TICKMARCH_ROOT}/maps maps)
  add_subdirectory(${TICKMARCH_ROOT}/sim sim)
endif()

add_executable(print_hashes print_hashes.cpp ../support/chaos.cpp)
tickmarch_expose_headers(print_hashes tests)
target_link_libraries(print_hashes PRIVATE tickmarch::sim)
