cmake_minimum_required(VERSION 3.25)
project(lookahead LANGUAGES C)

find_package(tickmarch 0.1 REQUIRED COMPONENTS match)
add_executable(lookahead lookahead.c)
target_link_libraries(lookahead PRIVATE tickmarch::match)
