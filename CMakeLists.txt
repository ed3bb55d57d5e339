cmake_minimum_required(VERSION 3.25)
project(tickmarch VERSION 0.1.0 DESCRIPTION "An authoritative RTS game server" LANGUAGES C CXX)

option(TICKMARCH_SERVER "Build the server and its tools; without, only the client SDK" ON)
option(TICKMARCH_PAGE "Build the page into the server, which needs esbuild and npm" ON)
option(TICKMARCH_LUA "Run game modes in Lua, which needs Lua 5.4 compiled as C++" ON)
option(TICKMARCH_INSTALL "Give install rules and packages" ${PROJECT_IS_TOP_LEVEL})
option(TICKMARCH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TICKMARCH_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})
set(TICKMARCH_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

include(tools/cmake/compiler.cmake)
include(tools/cmake/layers.cmake)

if(TICKMARCH_INSTALL)
  set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON) # install.cmake looks at what each layer links
elseif(NOT PROJECT_IS_TOP_LEVEL)
  set(only_if_linked EXCLUDE_FROM_ALL)
endif()

set(layers net)
if(TICKMARCH_SERVER)
  set(layers maps sim net server tools)
endif()
foreach(layer IN LISTS layers)
  add_subdirectory(${layer} ${only_if_linked})
endforeach()

if(TICKMARCH_INSTALL)
  include(tools/cmake/install.cmake)
  include(tools/cmake/deb.cmake)
endif()

if(TICKMARCH_TESTS AND TICKMARCH_SERVER)
  enable_testing()
  add_subdirectory(tests)
endif()
