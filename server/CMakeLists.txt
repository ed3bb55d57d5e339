# Each links the one before it. Only the last needs the network.
add_subdirectory(game)
add_subdirectory(modes)
add_subdirectory(hosting)
