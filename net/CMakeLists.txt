find_package(tl-expected REQUIRED)

tickmarch_layer(net)
target_link_libraries(tickmarch_net PUBLIC tl::expected)
