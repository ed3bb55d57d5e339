# Each links those before it. Only the last two need the network.
add_subdirectory(game)
add_subdirectory(modes)
add_subdirectory(library)
add_subdirectory(training)
if(TICKMARCH_CLIENT)
  add_subdirectory(hosting)
  add_subdirectory(offline)
endif()
