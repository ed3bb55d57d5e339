# tickmarch::server: hosts matches over the network.
find_path(BOOST_INCLUDE_DIR boost/beast/websocket.hpp REQUIRED) # only headers are used
find_package(OpenSSL REQUIRED)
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
target_include_directories(tickmarch_server SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
target_compile_definitions(tickmarch_server PRIVATE TICKMARCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(tickmarch_server
  PUBLIC tickmarch::modes tickmarch::net
  PRIVATE httplib::httplib nlohmann_json::nlohmann_json prometheus-cpp::core spdlog::spdlog
          OpenSSL::SSL PkgConfig::sodium Threads::Threads)
