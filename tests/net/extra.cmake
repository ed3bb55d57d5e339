target_include_directories(${program} SYSTEM PRIVATE ${FLATBUFFERS_INCLUDE_DIR})
