target_sources(${program} PRIVATE ${PROJECT_SOURCE_DIR}/tests/server/game/replay/recording.cpp
  ${PROJECT_SOURCE_DIR}/tests/server/game/replay/showcase.cpp)
