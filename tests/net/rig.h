// A host, a toy game and their clients, on the virtual network.
#pragma once

#include <array>
#include <optional>

#include "network.h"
#include "tickmarch/net/client.h"
#include "tickmarch/net/replication/view_encoder.h"

namespace tickmarch::net {

struct Game {
  static constexpr int kWidth = 300, kHeight = 200;

  // Spread over the map, and shared between players 1 and 2.
  void add_units(int count, Network& dice);
  // Each moving unit turns with this chance.
  void step(double turning, Network& dice);
  void halt();
  UnitId id(std::size_t slot) const { return static_cast<UnitId>(generation[slot] << 20 | slot); }

  Tick tick = 0;
  std::vector<std::uint8_t> terrain = std::vector<std::uint8_t>(kWidth * kHeight, '.');
  std::vector<std::int32_t> x, y, height, step_x, step_y, health;
  std::vector<std::uint8_t> player, type;
  std::vector<std::uint16_t> generation;
  std::array<std::vector<std::int32_t>, kStatusColumns> status;
  std::vector<EffectRecord> effects;  // of this tick
};

struct Guest {
  std::vector<Event> events_of(EventKind kind) const;
  bool has(EventKind kind) const { return !events_of(kind).empty(); }
  std::optional<Cause> cause() const;

  Network::Port& port;
  std::optional<Client> client;  // reset it to crash the program
  std::vector<Event> events;
};

class Rig {
 public:
  static constexpr Duration kTickTime = 50ms;

  explicit Rig(HostSettings settings = {}, std::uint64_t seed = 1);

  Guest& join(ClientOptions options = {}, Conditions conditions = {});
  void start(Guest& player, ClientOptions options, std::vector<Address> servers = {kServerAddress});
  // Joins and waits for the state.
  Guest& seated(ClientOptions options = {}, Conditions conditions = {});
  // Replaces the host with a new one, as after a crash. The clients notice by themselves.
  void restart(HostSettings settings);
  void open_match();
  void open_match(const MatchInfo& info, const HeightMap& heights);
  void edit(Area area, std::uint8_t ground);

  void run_for(Duration duration);
  bool run_until(const std::function<bool()>& done, Duration limit = 20s);

  // For each slot: how far off the player is at the current tick, in cells. Far if anything else
  // about the unit is wrong.
  std::vector<double> errors(const Guest& player) const;
  double worst_error(const Guest& player) const;
  std::vector<HostEvent> events_of(HostEventKind kind) const;

  Network network;
  Network::Port& port;
  Host host;
  Game game;
  ViewId view = 0;
  double turning = 0;
  bool flushes = true;
  // A late host takes this much longer for each tick, and reads its socket only between ticks.
  Duration lateness{};
  std::function<void(const HostEvent&)> on_joining;  // if set, it admits or dismisses
  std::function<void()> on_tick;                     // after the step, before it is published
  std::deque<Guest> players;
  std::vector<HostEvent> events;

 private:
  void tick();
  void publish();

  std::optional<ViewEncoder> encoder_;
  std::vector<std::pair<Time, Datagram>> unread_;
  Time next_tick_;
  PlayerId next_player_ = 1;
};

}  // namespace tickmarch::net
