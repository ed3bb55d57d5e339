#include <fstream>

#include "tickmarch/tools/cli/signals.h"
#include "tickmarch/tools/client/console.h"
#include "tickmarch/tools/commands/shared_settings.h"

namespace tickmarch::tools {
namespace {

// Token services hand out the bytes themselves, or base64.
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

Result<net::ClientOptions> options_from(const Arguments& arguments) {
  net::ClientOptions options{.name = arguments.text("name"),
                             .spectate = arguments.on("spectate"),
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
  if (std::error_code error; std::filesystem::exists(arguments.text("ticket-file"), error)) {
    const auto ticket = read_secret(arguments.text("ticket-file"));
    if (!ticket) return fail(ticket.error());
    options.ticket = *ticket;
  }
  return options;
}

Outcome run_client(const Arguments& arguments) {
  if (!arguments.has("address") && !arguments.has("token-file")) {
    return wrong_call("give the server's HOST:PORT, or --token-file");
  }
  auto options = options_from(arguments);
  if (!options) return fail(options.error());
  const auto client = net::UdpClient::connect(arguments.text("address"), std::move(*options));
  if (!client) return fail(client.error());
  return Console(**client, {static_cast<net::Tick>(arguments.integer("every")),
                            arguments.text("ticket-file")})
      .run(stop_on_signals());
}

}  // namespace

Command client_command() {
  return {.name = "client",
          .summary = "Play from a script or a terminal",
          .details =
              "Reads an order from each line of stdin, and prints events as JSON Lines. It stays\n"
              "until the match ends, or Ctrl-C.\n\n"
              "Example:\n"
              R"(  echo '{"order": "move", "units": [0, 1], "to": [40.5, 20.5]}' |)"
              " tickmarch client localhost:24680",
          .settings =
              {{.name = "address", .help = "HOST:PORT; a token has its own", .positional = true},
               {"name", "What others see", Kind::Text, "NAME"},
               {"spectate", "Only watch", Kind::Switch},
               integer_setting("every", "Ticks between states; 0 prints none", "20", 0, 1e9),
               {"password-file", "A file with the server's password", Kind::Path},
               {"server-key", "Join only the server with this public key", Kind::Text, "KEY"},
               {"token-file", "A file with a connect token", Kind::Path},
               {"ticket-file", "Keeps what a later run needs to take the seat back", Kind::Path},
               integer_setting("wait", "Seconds to keep trying to join", "10", 1, 86400)},
          .run = run_client};
}

}  // namespace tickmarch::tools
