// `bench network`: bandwidth and position error compared with full snapshots, and the CPU cost of
// replication compared with simulation.
#include <algorithm>
#include <cmath>

#include "tickmarch/tools/bench/loopback.h"
#include "tickmarch/tools/bench/network_scenes.h"
#include "tickmarch/tools/cli/command.h"
#include "tickmarch/tools/cli/cpu_time.h"
#include "tickmarch/tools/cli/table.h"

namespace tickmarch::tools {
namespace {

// The real net::Host, sending one view to all its clients.
class Broadcast {
 public:
  Broadcast(Loopback& loopback, NetworkScene& scene)
      : loopback_(loopback),
        host_(net::Host::create({}, loopback.server_socket()).value()),
        view_(host_.open_view(scene.info(), scene.world().terrain().cells()).value()),
        ticks_per_second_(scene.info().ticks_per_second) {
    host_.publish(view_, scene.frame());
  }

  // All of the server's network work for one tick.
  void serve(const net::Frame* frame) {
    loopback_.tick(host_, ticks_per_second_);
    for (net::HostEvent event; host_.next_event(event);) {
      const bool plays = event.peer <= NetworkScene::kPlayers;
      host_.admit(event.peer, {static_cast<net::PlayerId>(plays ? event.peer : 0)});
      host_.show(event.peer, view_);
    }
    if (frame != nullptr) host_.publish(view_, *frame);
    host_.flush(loopback_.now());
  }

  double bytes_sent() const { return bytes_on_the_wire(host_.counters()); }

 private:
  Loopback& loopback_;
  net::Host host_;
  net::ViewId view_;
  int ticks_per_second_;
};

struct NetworkStats {
  double bytes_per_unit_second = 0;  // to each client
  double error_p99 = 0, error_max = 0;
  double simulation_ms = 0, network_ms = 0;  // per tick
};

Result<NetworkStats> measure(Activity activity, int units, int clients, int ticks) {
  Result<NetworkScene> scene = NetworkScene::create(activity, units);
  if (!scene) return fail(scene.error());
  Result<Loopback> loopback = Loopback::open(clients);
  if (!loopback) return fail(loopback.error());
  Broadcast broadcast(*loopback, *scene);
  const Result<void> synced = loopback->sync_clients([&] { broadcast.serve(nullptr); });
  if (!synced) return fail(synced.error());

  NetworkStats stats;
  const double bytes_before = broadcast.bytes_sent();
  std::vector<float> errors;
  std::vector<net::Unit> shown;
  for (int tick = 0; tick < ticks; ++tick) {
    const sim::TickInput input = scene->next_input();
    const CpuTimer simulation;
    scene->world().step(input);
    stats.simulation_ms += simulation.elapsed_ms() / ticks;
    const net::Frame frame = scene->frame();
    const CpuTimer network;
    broadcast.serve(&frame);
    stats.network_ms += network.elapsed_ms() / ticks;

    loopback->update_clients();
    loopback->clients().back().units_at(frame.tick, shown);
    if (shown.size() != frame.x.size()) return fail("a client lost units");
    for (const net::Unit& unit : shown) {
      errors.push_back(std::hypot(unit.x - static_cast<float>(frame.x[unit.id]) / kCell,
                                  unit.y - static_cast<float>(frame.y[unit.id]) / kCell));
    }
  }
  const double seconds = static_cast<double>(ticks) / scene->info().ticks_per_second;
  stats.bytes_per_unit_second = (broadcast.bytes_sent() - bytes_before) / clients / units / seconds;
  const auto p99 = errors.begin() + std::ssize(errors) * 99 / 100;
  std::ranges::nth_element(errors, p99);
  stats.error_p99 = *p99;
  stats.error_max = *std::max_element(p99, errors.end());
  return stats;
}

// The baseline: each unit's id, position, owner and type in 16 bytes on every tick, in full
// datagrams.
double snapshot_bytes_per_unit_second(int units) {
  constexpr int kUnitBytes = 16;
  constexpr int kUnitsInDatagram = 72;
  constexpr double kDatagramOverhead = kIpAndUdpBytes + 19 + 40;  // netcode; FlatBuffers
  const int datagrams = (units + kUnitsInDatagram - 1) / kUnitsInDatagram;
  return (kUnitBytes + datagrams * kDatagramOverhead / units) * sim::Setup().ticks_per_second;
}

ExitStatus run_network(const Arguments& arguments) {
  const bool quick = arguments.on("quick");
  const int units = quick ? 1000 : 2000;
  const int crowd = quick ? 1000 : 10'000;
  const int ticks = quick ? 40 : 300;
  constexpr int kClients = 64;
  const double snapshot = snapshot_bytes_per_unit_second(units);

  Table bytes("Bandwidth: " + std::to_string(units) + " units to one client, headers included",
              {"scene", "bytes/unit/s", "full snapshots (computed)", "saving, ×",
               "error p99, cells", "error max"});
  Table cost("Replication: " + std::to_string(crowd) +
                 " units to 8 players and 56 spectators over loopback, CPU ms/tick",
             {"scene", "simulation", "replication", "ratio", "kB/s/client", "error p99"});
  for (const auto& [name, activity] : {std::pair("marching", Activity::Marching),
                                       {"mixed", Activity::Mixed},
                                       {"congested", Activity::Congested}}) {
    const Result<NetworkStats> one = measure(activity, units, 1, ticks);
    if (!one) return fail(one.error());
    bytes.add({name, figure(one->bytes_per_unit_second), figure(snapshot),
               figure(snapshot / one->bytes_per_unit_second), figure(one->error_p99),
               figure(one->error_max)});
    const Result<NetworkStats> many = measure(activity, crowd, kClients, ticks);
    if (!many) return fail(many.error());
    cost.add({name, figure(many->simulation_ms), figure(many->network_ms),
              figure(many->network_ms / many->simulation_ms),
              figure(many->bytes_per_unit_second * crowd / 1000), figure(many->error_p99)});
  }
  bytes.print();
  cost.print();
  return {};
}

}  // namespace

Command network_suite() {
  return {.name = "network",
          .summary = "Bandwidth, position error, and the CPU cost of 64 clients",
          .run = run_network};
}

}  // namespace tickmarch::tools
