// What players, scripts and operators type.
#include <fcntl.h>
#include <unistd.h>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/net/keys.h"
#include "tickmarch/server/game/scenario/order_json.h"
#include "tickmarch/server/hosting/admin/admin.h"
#include "tickmarch/server/hosting/source/live_match.h"
#include "tickmarch/server/modes/sandbox/sandbox.h"
#include "tickmarch/tests/fuzz/targets.h"
#include "tickmarch/tools/bridge/sync.h"
#include "tickmarch/tools/cli/settings.h"
#include "tickmarch/tools/client/line_input.h"
#include "tickmarch/tools/client/stdio_client.h"
#include "tickmarch/tools/path/path_job.h"

namespace tickmarch::fuzz {
namespace {

void read_line(const std::string& line) {
  static const server::OrderWords words{{"attack", "build"}, {"worker", "house"}};
  try {
    const server::JsonDocument document(line);
    const server::Json json(document);
    if (json.find("request")) {
      tools::read_request(json);
    } else if (json.find("order")) {
      server::read_order(json, false, words);
    } else {
      tools::read_sync_request(json);
    }
  } catch (const server::JsonError& error) {
    require(*error.what() != '\0');
  }
}

void read_config(std::string_view text) {
  static const tools::Command serve = [] {
    tools::Command command = tools::serve_declaration();
    command.run = [](const tools::Arguments&) { return tools::ExitStatus(); };
    return command;
  }();
  const std::filesystem::path file = scratch_file("config", text);
  if (tools::resolve_and_run(serve, {{"config", {{file}}}}).exit_code != 0) return;
  // What --print-config writes must read again.
  const std::string printed = tools::config_text(serve, tools::read_config(serve, file).value());
  const auto again = tools::read_config(serve, scratch_file("printed", printed));
  require(again.has_value(), again ? "" : again.error());
}

// Its server has stopped, so a command is parsed and may edit the bans, but changes nothing else.
server::Admin& idle_admin() {
  static server::Admin admin;
  [[maybe_unused]] static const bool ready = [] {
    server::ServiceSettings settings{.listen = "127.0.0.1:0"};
    settings.server.plan.rotation = {
        server::scenario_entry(server::make_sandbox({.map_size = 48, .units = 1}).value(), {})};
    auto service = server::Service::open(std::move(settings)).value();
    require(service->run(std::atomic(true)).has_value());
    admin.attach(std::make_shared<server::Admin::Target>(
        server::Admin::Target{std::move(service), scratch_file("bans", ""),
                              [](const std::string&) { return fail("no such map"); }}));
    return true;
  }();
  return admin;
}

void read_word(std::string_view word) {
  std::ignore = net::parse_key(word);
  if (const auto bytes = net::from_base64(word)) {
    require(net::from_base64(net::to_base64(*bytes)) == bytes);
  }
  if (const auto addresses = net::resolve(word)) {
    require(net::resolve(net::to_string(addresses->front())) == addresses);
  }
  std::ignore = tools::parse_link(word);
  maps::Costs costs{};
  std::ignore = tools::apply_cost(word, costs);
}

}  // namespace

// The stdin of `tickmarch client`, and what the page asks of its bridge.
void lines(Input input) {
  const int file = open(scratch_file("stdin", as_text(input)).c_str(), O_RDONLY | O_CLOEXEC);
  for (tools::LineInput reader(file); !reader.ended();) {
    if (const auto line = reader.next(); line && *line) read_line(**line);
  }
  close(file);
}

// 'C' and a config file; 'A', a ban file and admin commands; or a key, an address or a flag.
void settings(Input input) {
  std::string_view text = as_text(input);
  if (text.starts_with('C')) return read_config(text.substr(1));
  if (!text.starts_with('A')) return read_word(text);
  server::Admin& admin = idle_admin();
  const std::string_view bans = take_part(text).substr(1);
  if (const auto list = server::BanList::parse(bans, "")) list->bans({}, 1);
  scratch_file("bans", bans);
  for (int left = 4; left > 0 && !text.empty(); --left) {
    std::ignore = admin.run(take_part(text), {"fuzz", true});
  }
}

}  // namespace tickmarch::fuzz
