include(sim/support/scene.cmake)
