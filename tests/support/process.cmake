# Include this from a test folder's extra.cmake to use support/process.h there.
if(NOT TARGET tickmarch_test_process)
  add_library(tickmarch_test_process STATIC ${CMAKE_CURRENT_LIST_DIR}/process.cpp)
  target_link_libraries(tickmarch_test_process PUBLIC tickmarch_test_support)
  target_compile_definitions(tickmarch_test_process PRIVATE
    TICKMARCH_BINARY="$<TARGET_FILE:tickmarch>")
endif()
target_link_libraries(${program} PRIVATE tickmarch_test_process)
add_dependencies(${program} tickmarch)
