# Bundles tools/page and embeds it in tickmarch_tools. This needs neither Node.js nor npm.
find_program(ESBUILD esbuild REQUIRED)

get_filename_component(page_source ${CMAKE_CURRENT_LIST_DIR}/../page/src ABSOLUTE)
set(page_built ${CMAKE_CURRENT_BINARY_DIR}/page)
file(GLOB_RECURSE page_files CONFIGURE_DEPENDS ${page_source}/*)
add_custom_command(OUTPUT ${page_built}/assets.cpp
  COMMAND ${ESBUILD} ${page_source}/main.ts ${page_source}/style.css ${page_source}/index.html
          ${page_source}/icon.svg --loader:.html=copy --loader:.svg=copy --bundle --target=es2022
          --format=esm --log-level=warning --outdir=${page_built}
  COMMAND ${CMAKE_COMMAND} -Dfolder=${page_built} -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  DEPENDS ${page_files} ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  COMMENT "Bundling the page" VERBATIM)
target_sources(tickmarch_tools PRIVATE ${page_built}/assets.cpp)

# The server's folder has found it, but a package's target is seen only in the folder that did.
if(NOT TARGET httplib::httplib)
  find_package(httplib REQUIRED)
endif()
target_link_libraries(tickmarch_tools PRIVATE httplib::httplib)
