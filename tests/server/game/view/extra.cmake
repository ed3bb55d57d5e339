target_sources(${program} PRIVATE ${PROJECT_SOURCE_DIR}/tests/server/game/table.cpp)
