# Bundles tools/page with the TypeScript SDK, and embeds it in tickmarch_tools.
get_filename_component(page_source ${CMAKE_CURRENT_LIST_DIR}/../page/src ABSOLUTE)
set(page_built ${CMAKE_CURRENT_BINARY_DIR}/page)

if(TICKMARCH_PAGE)
  find_program(ESBUILD esbuild)
  find_program(NPM npm)
  if(NOT ESBUILD OR NOT NPM)
    message(FATAL_ERROR "The page needs esbuild and npm. "
                        "Install them, or build without it: -DTICKMARCH_PAGE=OFF")
  endif()

  # Debian has neither FlatBuffers nor Zstandard for JavaScript.
  set(sdk ${PROJECT_SOURCE_DIR}/net/bindings/typescript)
  add_custom_command(OUTPUT ${page_built}/npm/installed
    COMMAND ${CMAKE_COMMAND} -E make_directory ${page_built}/npm
    COMMAND ${CMAKE_COMMAND} -E copy ${sdk}/package.json ${sdk}/package-lock.json ${page_built}/npm
    COMMAND ${CMAKE_COMMAND} -E chdir ${page_built}/npm ${NPM} ci --omit=dev --ignore-scripts
            --prefer-offline --no-audit --no-fund --no-update-notifier --loglevel=error
    COMMAND ${CMAKE_COMMAND} -E touch ${page_built}/npm/installed
    DEPENDS ${sdk}/package-lock.json
    COMMENT "Fetching the page's two libraries with npm; -DTICKMARCH_PAGE=OFF needs none" VERBATIM)

  set(schema ${PROJECT_SOURCE_DIR}/net/schema/tickmarch.fbs)
  file(GLOB_RECURSE page_files CONFIGURE_DEPENDS ${page_source}/* ${sdk}/src/*)
  add_custom_command(OUTPUT ${page_built}/assets.cpp
    COMMAND ${FLATC} --ts -o ${page_built}/generated ${schema}
    COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${page_built}/npm/node_modules
            ${ESBUILD} ${page_source}/main.ts ${page_source}/style.css ${page_source}/index.html
            ${page_source}/icon.svg --alias:wire=${page_built}/generated/tickmarch/wire
            --loader:.html=copy --loader:.svg=copy --bundle --target=es2022
            --minify-whitespace --format=esm --log-level=warning --outdir=${page_built}
    COMMAND ${CMAKE_COMMAND} -Dfolder=${page_built} -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
    DEPENDS ${page_files} ${schema} ${page_built}/npm/installed ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
    COMMENT "Bundling the page" VERBATIM)
  target_sources(tickmarch_tools PRIVATE ${page_built}/assets.cpp)
else()
  file(CONFIGURE OUTPUT ${page_built}/no_assets.cpp CONTENT [[
#include "tickmarch/tools/bridge/assets.h"

std::span<const tickmarch::tools::Asset> tickmarch::tools::page_assets() { return {}; }
]])
  target_sources(tickmarch_tools PRIVATE ${page_built}/no_assets.cpp)
endif()
