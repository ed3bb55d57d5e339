# A project of its own, so that only net is built under libFuzzer. It needs clang.
cmake_minimum_required(VERSION 3.25)
project(tickmarch_fuzz VERSION 0 LANGUAGES C CXX)

set(TICKMARCH_WERROR ON)
set(TICKMARCH_SANITIZE address,undefined)
include(../../../tools/cmake/compiler.cmake)
include(../../../tools/cmake/layers.cmake)
add_compile_options(-fsanitize=fuzzer-no-link)
add_subdirectory(../../../net net EXCLUDE_FROM_ALL)

add_library(peers STATIC ../network.cpp ../raw_peers.cpp ../rig.cpp)
set_target_properties(peers PROPERTIES UNITY_BUILD ON)
target_link_libraries(peers PUBLIC tickmarch::net)
foreach(target client datagram host)
  add_executable(${target}_fuzzer ${target}_fuzzer.cpp)
  target_link_libraries(${target}_fuzzer PRIVATE peers -fsanitize=fuzzer)
endforeach()
