if(NOT TARGET tickmarch_scene)
  add_library(tickmarch_scene STATIC ${CMAKE_CURRENT_LIST_DIR}/scene.cpp
                                     ${CMAKE_CURRENT_LIST_DIR}/chaos.cpp)
  target_compile_options(tickmarch_scene PRIVATE -O2)
  target_link_libraries(tickmarch_scene PUBLIC tickmarch::sim tickmarch_test_support)
endif()
target_link_libraries(${program} PRIVATE tickmarch_scene)
