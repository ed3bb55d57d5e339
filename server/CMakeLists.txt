find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)

tickmarch_layer(server)
target_link_libraries(tickmarch_server
  PUBLIC tickmarch::sim $<TARGET_NAME_IF_EXISTS:tickmarch::net> fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog Threads::Threads)
