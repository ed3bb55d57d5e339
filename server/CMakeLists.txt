# Each links those before it. Only the last needs the network.
add_subdirectory(game)
add_subdirectory(modes)
add_subdirectory(library)
add_subdirectory(training)
if(TICKMARCH_SERVER)
  add_subdirectory(hosting)
endif()
