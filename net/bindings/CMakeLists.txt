# The shared library of the C ABI, which the C# and Python bindings load.
add_library(tickmarch_client SHARED c/client_c.cpp)
add_library(tickmarch::client ALIAS tickmarch_client)
tickmarch_expose_headers(tickmarch_client net)
target_link_libraries(tickmarch_client PRIVATE tickmarch::net)
set_target_properties(tickmarch_client PROPERTIES
  VERSION 1.0.0 SOVERSION 1 CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(tickmarch_client PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/c/exports.map)
endif()
