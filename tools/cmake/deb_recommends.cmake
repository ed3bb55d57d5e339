# Run by CPack. Asks dpkg which packages hold the files that the linker will look for.
if(CPACK_GENERATOR STREQUAL DEB)
  list(TRANSFORM CPACK_TICKMARCH_LIBRARIES REPLACE ".+" "/usr/lib/*lib\\0.so" OUTPUT_VARIABLE files)
  execute_process(COMMAND dpkg-query --search ${files} /usr/include/tl/expected.hpp
                  OUTPUT_VARIABLE owners COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[a-z0-9.+-]+-dev" packages "${owners}")
  list(REMOVE_DUPLICATES packages)
  list(SORT packages)
  list(JOIN packages ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
endif()
