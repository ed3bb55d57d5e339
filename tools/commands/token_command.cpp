#include <fmt/core.h>

#include <cstdio>
#include <cstring>

#include "tickmarch/net/host.h"
#include "tickmarch/tools/cli/secret_file.h"
#include "tickmarch/tools/cli/shared_settings.h"

namespace tickmarch::tools {
namespace {

std::uint64_t random_id() {
  std::uint64_t id = 0;
  std::memcpy(&id, net::random_key().data(), sizeof id);
  return id;
}

Result<std::vector<net::Address>> servers_from(const Arguments& arguments) {
  std::vector<net::Address> servers;
  for (const std::string& name : arguments.all("server")) {
    const auto found = net::resolve(name);
    if (!found) return fail(found.error());
    const net::Address first = found->front();
    if (first.port == 0 || first.ip == net::Address{}.ip ||
        first == net::Address::v4({}, first.port)) {
      return fail("a token needs an address that players can reach, not " + net::to_string(first));
    }
    servers.insert(servers.end(), found->begin(), found->end());
  }
  return servers;
}

ExitStatus run_token(const Arguments& arguments) {
  const auto id_or = [&](std::string_view name, std::uint64_t fallback) {
    return arguments.has(name) ? parse_id(arguments.text(name)) : fallback;
  };
  const auto client_id = id_or("client-id", random_id());
  const auto protocol_id = id_or("protocol-id", net::kDefaultProtocolId);
  if (!client_id) return usage_error("--client-id must be a 64-bit number");
  if (!protocol_id) return usage_error("--protocol-id must be a 64-bit number");
  const auto key = read_key(arguments.text("key-file"));
  if (!key) return fail(key.error());
  const auto servers = servers_from(arguments);
  if (!servers) return fail(servers.error());

  net::TokenRequest request{*servers, *client_id, *protocol_id, net::HostTime::now().unix_s};
  request.valid_s = arguments.integer("valid");
  request.timeout_s = arguments.integer<std::int32_t>("timeout");
  request.claims.seat = {arguments.integer<net::PlayerId>("seat"),
                         arguments.integer<std::uint8_t>("team")};
  request.claims.spectator = arguments.on("spectate");
  request.claims.name = arguments.text("name");
  request.claims.match = arguments.text("match");
  const auto token = net::make_token(request, *key);
  if (!token) return fail(token.error());
  if (arguments.on("binary")) {
    std::fwrite(token->data(), 1, token->size(), stdout);
  } else {
    fmt::print("{}\n", net::to_base64(*token));
  }
  return {};
}

}  // namespace

Command token_command() {
  return {
      .name = "token",
      .summary = "Make a connect token for one player",
      .details =
          "Prints a netcode 1.02 connect token in base64. It is good for one connection, and\n"
          "holds that connection's keys, so hand it over privately.\n\n"
          "Example:\n"
          "  tickmarch token --key-file server.key --server 127.0.0.1:24680 --seat 2 > two.token\n"
          "  tickmarch client --token-file two.token",
      .settings =
          {{.name = "key-file",
            .help = "The server's private key",
            .kind = Kind::Path,
            .required = true},
           {.name = "server",
            .help = "A public address of the server",
            .value_name = "HOST:PORT",
            .required = true,
            .repeats = true},
           integer_setting("seat", "The player number; 0 allows any", "0", 0, net::kMaxPlayers),
           integer_setting("team", "The team; 0 allows any", "0", 0, net::kMaxPlayers),
           {"name", "Overrides the name that the client gives", Kind::Text, "NAME"},
           {"match", "The only match that the holder may join", Kind::Text, "NAME"},
           {.name = "spectate",
            .help = "The holder may only watch",
            .kind = Kind::Switch,
            .excludes = {"seat"}},
           {"client-id", "Reuse an id to reclaim a seat; random by default", Kind::Text, "ID"},
           {"protocol-id", "Must match the server's; decimal or 0x hexadecimal", Kind::Text, "ID"},
           integer_setting("valid", "Seconds until it expires", "300", 1, 366 * 86400),
           integer_setting("timeout", "Seconds of silence that drop the connection", "5", 1, 600),
           {"binary", "Print the raw 2,048 bytes", Kind::Switch}},
      .run = run_token};
}

}  // namespace tickmarch::tools
