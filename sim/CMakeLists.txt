find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

tickmarch_layer(sim)
target_include_directories(tickmarch_sim SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(tickmarch_sim PUBLIC tickmarch::maps PRIVATE Threads::Threads)
