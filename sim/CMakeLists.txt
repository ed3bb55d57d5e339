find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

find_path(HWY_INCLUDE_DIR hwy/highway.h REQUIRED)

tickmarch_layer(sim)
target_include_directories(tickmarch_sim SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${HWY_INCLUDE_DIR})
target_link_libraries(tickmarch_sim PUBLIC tickmarch::maps PRIVATE Threads::Threads)

# Highway's library only picks the instruction set, and only x86 has a choice worth making.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_library(HWY_LIBRARY hwy REQUIRED)
  target_link_libraries(tickmarch_sim PRIVATE ${HWY_LIBRARY})
  set_source_files_properties(base/kernels/avx2_hash.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
