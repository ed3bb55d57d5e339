# tickmarch::server: hosts matches over the network.
find_package(nlohmann_json REQUIRED)
find_package(prometheus-cpp REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
# Some releases have no CMake package.
find_package(httplib QUIET)
if(NOT httplib_FOUND)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::httplib)
endif()

tickmarch_layer(server)
target_compile_definitions(tickmarch_server PRIVATE TICKMARCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(tickmarch_server
  PUBLIC tickmarch::modes tickmarch::net
  PRIVATE httplib::httplib nlohmann_json::nlohmann_json prometheus-cpp::core spdlog::spdlog
          PkgConfig::sodium Threads::Threads)
