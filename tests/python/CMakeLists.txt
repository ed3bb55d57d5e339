# A sanitizer's runtime cannot be loaded into a Python that was built without it.
if(NOT TICKMARCH_SANITIZE AND TICKMARCH_LUA)
  add_test(NAME Python.LocalMatch COMMAND python3 -B -m unittest local_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(variables LIBTICKMARCH=$<TARGET_FILE:tickmarch_client>
                PYTHONPATH=${PROJECT_SOURCE_DIR}/net/bindings/python)
  set_tests_properties(Python.LocalMatch PROPERTIES ENVIRONMENT "${variables}" TIMEOUT 300)
endif()
