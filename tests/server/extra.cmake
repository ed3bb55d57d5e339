# Never built here: .ci/steps/fuzz-replays does that. This only lets the linter see it.
add_library(replay_fuzzer OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/fuzz/replay_fuzzer.cpp)
target_link_libraries(replay_fuzzer PRIVATE tickmarch::server)
