#include "tickmarch/tools/client/join_settings.h"

#include <fstream>

#include "tickmarch/tools/cli/secret_file.h"
#include "tickmarch/tools/cli/shared_settings.h"

namespace tickmarch::tools {
namespace {

// Accepts a connect token as raw bytes or as base64.
Result<std::vector<std::uint8_t>> read_token(const std::string& file) {
  std::error_code error;
  if (std::filesystem::file_size(file, error) == net::kConnectTokenBytes) {
    std::ifstream in(file, std::ios::binary);
    if (in) return std::vector<std::uint8_t>(std::istreambuf_iterator<char>(in), {});
  }
  const Result<std::string> text = read_secret(file);
  if (!text) return fail(text.error());
  return net::from_base64(*text).map_error([&](const auto& why) { return file + ": " + why; });
}

}  // namespace

std::vector<Setting> join_settings() {
  return {{.name = "address",
           .help = "The server's HOST:PORT; optional with --token-file",
           .positional = true},
          {"name", "The name that others see", Kind::Text, "NAME"},
          {"spectate", "Join as a spectator", Kind::Switch},
          {"match", "Join or create the match of this name", Kind::Text, "NAME"},
          {"password-file", "A file with the server's password", Kind::Path},
          {"server-key", "Join only the server with this public key", Kind::Text, "KEY"},
          {"token-file", "A file with a connect token", Kind::Path},
          integer_setting("wait", "Seconds to keep trying to join", "10", 1, 86400)};
}

Result<net::ClientOptions> client_options_from(const Arguments& arguments) {
  net::ClientOptions options{.name = arguments.text("name"),
                             .spectate = arguments.on("spectate"),
                             .match = arguments.text("match"),
                             .connect_timeout = std::chrono::seconds(arguments.integer("wait"))};
  if (arguments.has("password-file")) {
    const auto password = read_secret(arguments.text("password-file"));
    if (!password) return fail(password.error());
    options.password = *password;
  }
  if (arguments.has("server-key")) {
    const auto key = net::parse_key(arguments.text("server-key"));
    if (!key) return fail("--server-key: " + key.error());
    options.server_key = *key;
  }
  if (arguments.has("token-file")) {
    auto token = read_token(arguments.text("token-file"));
    if (!token) return fail(token.error());
    options.token = std::move(*token);
  }
  return options;
}

}  // namespace tickmarch::tools
