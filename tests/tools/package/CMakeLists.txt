# A studio's project. .ci/steps/packages copies it out of the tree, beside the examples.
cmake_minimum_required(VERSION 3.25)
project(studio LANGUAGES C CXX)

if(GIT_URL)
  # To hit what the main build left in ccache, Tickmarch's folders must lie as they do there, and
  # its compiler must run in its own build folder.
  set(tree ${PROJECT_SOURCE_DIR}/fetched)
  set(CMAKE_CXX_COMPILER_LAUNCHER env -C ${tree}/build CCACHE_BASEDIR=${tree} ccache)
  set(TICKMARCH_WERROR ON CACHE BOOL "")

  include(FetchContent)
  FetchContent_Declare(tickmarch GIT_REPOSITORY ${GIT_URL} GIT_TAG ${GIT_COMMIT}
    SOURCE_DIR ${tree} BINARY_DIR ${tree}/build PATCH_COMMAND mkdir -p build OVERRIDE_FIND_PACKAGE)
  FetchContent_MakeAvailable(tickmarch)
  unset(CMAKE_CXX_COMPILER_LAUNCHER)
else()
  find_package(tickmarch 0.1 REQUIRED COMPONENTS client net)
endif()

add_executable(march_c examples/clients/march.c)
target_link_libraries(march_c PRIVATE tickmarch::client)
add_executable(march_cpp examples/clients/march.cpp)
target_link_libraries(march_cpp PRIVATE tickmarch::net)

if(GIT_URL)
  add_subdirectory(examples/king-of-the-hill)
endif()
