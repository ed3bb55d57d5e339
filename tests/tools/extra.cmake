include(support/process.cmake)
add_test(NAME Dev.InstallsOrListsWhatIsMissing COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/dev_test.sh)

# These are in Python, for its HTTP, terminals and sockets. CI steps run the others.
foreach(part Admin Capacity Faults Fleet Restart Settings Threads)
  string(TOLOWER ${part}_test module)
  add_test(NAME Operate.${part} COMMAND python3 -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/operate)
  set_tests_properties(Operate.${part} PROPERTIES
    ENVIRONMENT TICKMARCH=$<TARGET_FILE:tickmarch> TIMEOUT 300)
endforeach()

add_test(NAME Soak.TellsGrowthFromNoise COMMAND python3 -B -m unittest usage_test
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/soak)

# Never built here: .ci/steps/packages does that. This only lets the linter see it.
add_library(king_of_the_hill OBJECT EXCLUDE_FROM_ALL
            ${PROJECT_SOURCE_DIR}/examples/king-of-the-hill/king_of_the_hill.cpp)
target_link_libraries(king_of_the_hill PRIVATE tickmarch::tools)

foreach(part Page Live FarPast)
  add_test(NAME Limits.${part} COMMAND python3 -B -m unittest limits_test.${part}
           WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/limits)
  set_tests_properties(Limits.${part} PROPERTIES TIMEOUT 300 ENVIRONMENT
    "TICKMARCH=$<TARGET_FILE:tickmarch>;TICKMARCH_SANITIZE=${TICKMARCH_SANITIZE};PYTHONPATH=../operate")
endforeach()
