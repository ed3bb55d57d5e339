# Offline play: the part of tickmarch::match that needs the client SDK.
add_library(tickmarch_offline OBJECT local_server.cpp offline_c.cpp)
tickmarch_unite(tickmarch_offline)
set_target_properties(tickmarch_offline PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
tickmarch_expose_headers(tickmarch_offline server/offline server/offline_c.h)
target_compile_definitions(tickmarch_offline PRIVATE TICKMARCH_MATCH_EXPORTS)
target_link_libraries(tickmarch_offline PUBLIC tickmarch::library tickmarch_rooms)

tickmarch_expose_headers(tickmarch_match server/offline_c.h)
target_link_libraries(tickmarch_match PRIVATE tickmarch_offline tickmarch_rooms)
