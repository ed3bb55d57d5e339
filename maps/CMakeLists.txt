find_package(tl-expected REQUIRED)

tickmarch_layer(maps)
target_link_libraries(tickmarch_maps PUBLIC tl::expected)
