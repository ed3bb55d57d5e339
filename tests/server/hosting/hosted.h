// A server and its clients, in virtual time and with no sockets.
#pragma once

#include <gtest/gtest.h>

#include <deque>

#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/net/client.h"
#include "tickmarch/server/hosting/server.h"
#include "tickmarch/server/hosting/source/live_match.h"
#include "tickmarch/server/modes/rules/default_rules.h"
#include "tickmarch/server/modes/sandbox/sandbox.h"
#include "tickmarch/server/skirmish.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::server {

using namespace std::chrono_literals;
using net::EventKind;

inline constexpr net::Address kServerAddress = net::Address::v4({192, 0, 2, 1}, 1000);

struct Datagram {
  net::Address from, to;
  Buffer bytes;
};

struct Port : net::DatagramSink {
  Port(net::Address own, std::deque<Datagram>& shared) : address(own), wire(shared) {}
  void send(const net::Address& to, net::Bytes bytes) override {
    if (plugged) wire.push_back({address, to, {bytes.begin(), bytes.end()}});
  }

  net::Address address;
  std::deque<Datagram>& wire;
  bool plugged = true;
};

struct Guest : Port {
  using Port::Port;
  std::vector<net::Event> all(EventKind kind) const {
    std::vector<net::Event> found = events;
    std::erase_if(found, [&](const net::Event& event) { return event.kind != kind; });
    return found;
  }
  std::string farewell() const {
    return all(EventKind::Left).empty() ? "still there" : events.back().text;
  }
  std::vector<std::string> chat() const {
    std::vector<std::string> lines;
    for (const net::Event& said : all(EventKind::Chat)) lines.push_back(said.text);
    return lines;
  }
  std::vector<net::Unit> units() const {
    std::vector<net::Unit> found;
    client->units_at(client->tick(), found);
    return found;
  }
  const net::Lobby& lobby() const { return client->lobby(); }
  void order(net::Order given) { ASSERT_TRUE(client->order(std::move(given))); }

  std::optional<net::Client> client;
  std::vector<net::Event> events;
  std::vector<std::pair<net::Time, std::size_t>> arrivals;  // of datagrams, with their sizes
};

struct Hosted {
  void host(RotationEntry entry, int players = 2) {
    settings.host.public_addresses = {kServerAddress};
    settings.plan.rotation.insert(settings.plan.rotation.begin(), std::move(entry));
    settings.plan.seating.players = players;
    server = Server::create(settings, port).value();
  }
  RotationEntry sandbox() const {
    return scenario_entry(make_sandbox({.map_size = 64, .players = 2, .units = 3}).value(), live);
  }
  RotationEntry skirmish(int players = 2, const std::string& map_name = "plain") const {
    return scenario_entry(
        plan_match(maps::generate_map({96, players}).value(), map_name, skirmish::skirmish_mode(),
                   default_rules(), std::vector<sim::TeamId>(players, 1), 1)
            .value(),
        live);
  }
  void host_sandbox() { host(sandbox()); }
  void host_skirmish(int players = 2) {
    settings.plan.mode = "skirmish";
    settings.plan.lobby = true;
    host(skirmish(players), players);
  }
  // Makes all who have joined ready, and waits for the match.
  void start() {
    for (Guest& guest : guests) {
      if (guest.client->seat().player != 0) (void)guest.client->request({net::RequestKind::Ready});
    }
    pass(settings.plan.policy.countdown + 1s);
  }
  // The reason for which it is refused, if it is.
  std::string ask(Guest& guest, net::Request request) {
    const std::size_t before = guest.all(EventKind::Refused).size();
    EXPECT_TRUE(guest.client->request(std::move(request)));
    pass(200ms);
    const std::vector<net::Event> refusals = guest.all(EventKind::Refused);
    return refusals.size() > before ? refusals.back().text : "";
  }

  Guest& join(net::ClientOptions options = {}, std::optional<net::Address> from = {}) {
    Guest& guest = begin_to_join(std::move(options), from);
    pass(500ms);
    return guest;
  }
  Guest& begin_to_join(net::ClientOptions options = {}, std::optional<net::Address> from = {}) {
    const auto number = static_cast<std::uint8_t>(guests.size() + 1);
    Guest& guest =
        guests.emplace_back(from.value_or(net::Address::v4({198, 51, 100, number}, 2000)), wire);
    guest.client =
        net::Client::create({kServerAddress}, std::move(options), guest, now.steady).value();
    return guest;
  }

  // Virtual time stands still while the pool works, unless `is_settled` says otherwise.
  void settle() {
    for (;; std::this_thread::yield()) {
      while (server->due() <= now.steady) server->update(now);
      if (is_settled()) return;
    }
  }
  void pass(net::Duration time) {
    for (const net::Time end = now.steady + time; now.steady < end;) {
      now.steady += 10ms;
      for (const Datagram& datagram : std::exchange(wire, {})) {
        if (datagram.to == kServerAddress) server->receive(now, datagram.from, datagram.bytes);
        for (Guest& guest : guests) {
          if (guest.address != datagram.to || !guest.plugged) continue;
          guest.arrivals.emplace_back(now.steady, datagram.bytes.size());
          guest.client->receive(now.steady, datagram.from, datagram.bytes);
        }
      }
      settle();
      for (Guest& guest : guests) {
        guest.client->update(now.steady);
        for (net::Event event; guest.client->next_event(event);) guest.events.push_back(event);
      }
    }
  }

  ServerStatus status() const { return server->status(now.steady); }
  MatchStatus match(std::size_t index = 0) const { return status().matches.at(index); }
  Replay last_replay() {
    EXPECT_TRUE(server->wait_for_replays(10s));
    return Replay::open(status().replay).value();
  }
  static net::Point start_of(const Guest& guest, net::UnitId unit) {
    const std::vector<net::Unit> units = guest.units();
    return {static_cast<int>(units.at(unit).x * kCell), static_cast<int>(units.at(unit).y * kCell)};
  }

  testing::ScratchFolder folder;
  LiveSettings live{.replay_folder = folder.path()};
  ServerSettings settings{.threads = 0};
  net::HostTime now{net::Time(1h), 1'000'000};
  std::deque<Datagram> wire;
  Port port{kServerAddress, wire};
  std::unique_ptr<Server> server;
  std::deque<Guest> guests;
  std::function<bool()> is_settled = [this] { return server->matches_away() == 0; };
};

}  // namespace tickmarch::server
