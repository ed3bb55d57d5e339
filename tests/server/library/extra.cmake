include(support/process.cmake)

add_executable(lookahead ${PROJECT_SOURCE_DIR}/examples/library/lookahead.c)
target_link_libraries(lookahead PRIVATE tickmarch::match)

add_dependencies(${program} lookahead)
target_link_libraries(${program} PRIVATE ${CMAKE_DL_LIBS})
string(REPLACE "," "+" sanitizers "${TICKMARCH_SANITIZE}") # a comma would split the expression
target_compile_definitions(${program} PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" LIBRARY_DIR="$<TARGET_FILE_DIR:tickmarch_match>"
  LOOKAHEAD="$<TARGET_FILE:lookahead>" SANITIZED=$<BOOL:${sanitizers}>
  HAS_LUA=$<BOOL:${TICKMARCH_LUA}>)
