target_include_directories(${program} SYSTEM PRIVATE ${FLATBUFFERS_INCLUDE_DIR})

# Never built here: fuzz/CMakeLists.txt does that. This only lets the linter see them.
file(GLOB fuzzers CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/fuzz/*.cpp)
add_library(net_fuzzers OBJECT EXCLUDE_FROM_ALL ${fuzzers})
target_link_libraries(net_fuzzers PRIVATE tickmarch::net)
