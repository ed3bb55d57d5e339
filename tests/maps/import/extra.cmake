find_package(PNG REQUIRED)
target_link_libraries(${program} PRIVATE PNG::PNG)
