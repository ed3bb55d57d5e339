cmake_minimum_required(VERSION 3.25)
project(king_of_the_hill LANGUAGES CXX)

find_package(tickmarch REQUIRED)
add_executable(king-of-the-hill king_of_the_hill.cpp)
target_link_libraries(king-of-the-hill PRIVATE tickmarch::tickmarch)
