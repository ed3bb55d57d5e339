cmake_minimum_required(VERSION 3.25)
project(tickmarch VERSION 0.1.0 DESCRIPTION "An authoritative RTS game server" LANGUAGES C CXX)

option(TICKMARCH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TICKMARCH_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})
set(TICKMARCH_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

include(tools/cmake/compiler.cmake)
include(tools/cmake/layers.cmake)

add_subdirectory(maps)
add_subdirectory(sim)
add_subdirectory(net)
add_subdirectory(server)
add_subdirectory(tools)

if(TICKMARCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
