# What each release promised, which every later version must still do. See docs/compatibility.md.
set(parts Files Names Wire)
if(TICKMARCH_INSTALL AND NOT TICKMARCH_SANITIZE)
  list(APPEND parts Programs Bindings)
endif()

foreach(release 0.1)
  foreach(part IN LISTS parts)
    string(TOLOWER ${part}_test module)
    add_test(NAME Release${release}.${part} COMMAND python3 -B -m unittest ${module}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set(variables RELEASE=${release} TICKMARCH=$<TARGET_FILE:tickmarch>
                  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/tools/operate)
    set_tests_properties(Release${release}.${part} PROPERTIES
      ENVIRONMENT "${variables}" TIMEOUT 300 SKIP_REGULAR_EXPRESSION "OK \\(skipped")
  endforeach()
endforeach()

# Never built here: programs_test.py does that. This only lets the linter see them.
file(GLOB programs */programs/*.cpp)
add_library(release_programs OBJECT EXCLUDE_FROM_ALL ${programs})
target_link_libraries(release_programs PRIVATE tickmarch::tools)
