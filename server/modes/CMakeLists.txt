# tickmarch::modes: the sandbox, the skirmish, their rules and their bots.
tickmarch_layer(modes)
tickmarch_expose_headers(tickmarch_modes server/skirmish.h)
# Plain values, from which a bot learns of its match. The network library is not linked.
tickmarch_expose_headers(tickmarch_modes net/types.h)
target_link_libraries(tickmarch_modes PUBLIC tickmarch::game)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS rules/default.toml)
file(READ rules/default.toml default_rules)
configure_file(rules/default_rules.cpp.in default_rules.cpp @ONLY)
target_sources(tickmarch_modes PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/default_rules.cpp)
