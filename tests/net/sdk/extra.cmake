include(support/process.cmake)

set(examples ${PROJECT_SOURCE_DIR}/examples/clients)
add_executable(march_c ${examples}/march.c)
target_link_libraries(march_c PRIVATE tickmarch::client tickmarch::match)
target_compile_definitions(march_c PRIVATE WITH_OFFLINE)
add_executable(march_cpp ${examples}/march.cpp)
target_link_libraries(march_cpp PRIVATE tickmarch::net)

target_link_libraries(${program} PRIVATE tickmarch::client tickmarch::match)
add_dependencies(${program} march_c march_cpp)
string(REPLACE "," "+" sanitizers "${TICKMARCH_SANITIZE}") # a comma would split the expression
target_compile_definitions(${program} PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" LIBRARY_DIR="$<TARGET_FILE_DIR:tickmarch_client>"
  MARCH_C="$<TARGET_FILE:march_c>" MARCH_CPP="$<TARGET_FILE:march_cpp>"
  SANITIZED=$<BOOL:${sanitizers}> HAS_LUA=$<BOOL:${TICKMARCH_LUA}>)
