// The flags for who may join, and how much each client may send and get.
#include "tickmarch/tools/cli/secret_file.h"
#include "tickmarch/tools/cli/shared_settings.h"
#include "tickmarch/tools/serve/settings.h"

namespace tickmarch::tools {

std::vector<Setting> network_settings() {
  return {{"listen", "The UDP address; port 0 picks a free one", Kind::Text, "HOST:PORT", ":24680"},
          {"password-file", "Ask for the password in this file", Kind::Path},
          {"key-file", "The key from 'tickmarch keygen'; clients then need a token or the password",
           Kind::Path},
          {"tokenless", "With a key and no password, let anyone join", Kind::Switch},
          {.name = "public-address",
           .help = "An address that tokens name, if not the one listened on",
           .value_name = "HOST:PORT",
           .repeats = true},
          {"protocol-id", "Of tokens, in decimal or 0x hexadecimal", Kind::Text, "ID"},
          integer_setting("per-address", "Clients from one IP address", "128", 1, net::kMaxClients),
          integer_setting("timeout", "Seconds of silence that drop a client", "5", 1, 600),
          integer_setting("grace", "Seconds that a dropped client keeps its seat", "60", 0, 3600),
          integer_setting("order-rate", "Orders a second from each client", "200", 1, 100'000),
          integer_setting("unit-rate", "Units a second in a client's orders", "200000", 1000, 1e8),
          integer_setting("send-rate", "Bytes a second to each client, at most", "512000", 16'000,
                          8e6)};
}

Result<net::HostSettings> host_settings_from(const Arguments& arguments) {
  net::HostSettings host{
      .protocol_id = parse_id(arguments.text("protocol-id")).value_or(net::kDefaultProtocolId),
      .max_clients_per_address = arguments.integer<int>("per-address"),
      .timeout = std::chrono::seconds(arguments.integer("timeout")),
      .grace = std::chrono::seconds(arguments.integer("grace")),
      .orders_per_second = arguments.integer<int>("order-rate"),
      .ordered_units_per_second = arguments.integer<int>("unit-rate"),
      .max_bytes_per_second = arguments.integer<int>("send-rate")};
  if (arguments.has("password-file")) {
    const Result<std::string> password = read_secret(arguments.text("password-file"));
    if (!password) return fail(password.error());
    host.password = *password;
  }
  if (arguments.has("key-file")) {
    const Result<net::Key> key = read_key(arguments.text("key-file"));
    if (!key) return fail(key.error());
    host.private_key = *key;
    host.require_token = host.password.empty() && !arguments.on("tokenless");
  }
  return host;
}

}  // namespace tickmarch::tools
