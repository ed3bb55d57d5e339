include(support/process.cmake)
add_test(NAME Dev.InstallsOrListsWhatIsMissing COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/dev_test.sh)
