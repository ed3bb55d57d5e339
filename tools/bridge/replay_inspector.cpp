#include "tickmarch/tools/bridge/replay_inspector.h"

#include <fmt/core.h>

#include "tickmarch/server/game/replay/log_player.h"
#include "tickmarch/server/hosting/source/traffic_tiles.h"
#include "tickmarch/server/modes/modes.h"

namespace tickmarch::tools {
namespace {

constexpr net::Tick kTicksKept = 1200;
constexpr net::Tick kMaxLagTicks = 40;
constexpr std::size_t kTrafficTilesKept = 4 << 20;

net::Inspection inspection_of(const server::Simulation& simulation,
                              ReplayInspector::Subject subject) {
  const net::UnitId unit = subject.unit;
  const sim::PathStats stats = simulation.world().path_stats();
  net::Inspection inspection{.tick = simulation.tick(),
                             .queue_depth = stats.queue_depth,
                             .oldest_wait_ticks = stats.oldest_wait_ticks};
  if (subject.traffic) inspection.traffic = server::traffic_tiles(simulation, subject.team);
  if (!simulation.game().alive(unit)) return inspection;
  const auto found = simulation.world().inspect(game::slot_of(unit));
  inspection.unit = unit;
  inspection.path_state = name_of(found.path_state);
  inspection.move_state = name_of(found.move_state);
  for (const Vec2 corner : found.corners) inspection.corners.push_back({corner.x, corner.y});
  for (const Place& place : found.route) inspection.route.push_back({place.at.x, place.at.y});
  return inspection;
}

}  // namespace

ReplayInspector::ReplayInspector(server::Replay replay) : replay_(std::move(replay)) {
  thread_ = std::jthread([this](const std::stop_token& stop) {
    const Result<void> ended = simulate(stop);
    const std::lock_guard lock(mutex_);
    if (!ended) error_ = ended.error();
  });
}

Result<net::Inspection> ReplayInspector::inspect(net::Tick tick, Subject subject) {
  const std::lock_guard lock(mutex_);
  const bool has_traffic = subject_.traffic && subject_.team == subject.team;
  if (subject.unit != subject_.unit || (subject.traffic && !has_traffic)) recent_.clear();
  wanted_tick_ = tick;
  subject_ = subject;
  wanted_changed_.notify_one();
  const auto later = recent_.upper_bound(tick);
  if (later != recent_.begin() && std::prev(later)->first + kMaxLagTicks >= tick) {
    return std::prev(later)->second;
  }
  if (!error_.empty()) return fail("No routes: " + error_);
  return fail(fmt::format("Simulating: tick {} of {}", std::min(reached_, tick), tick));
}

// Forgets the oldest ticks to make room.
void ReplayInspector::keep(net::Inspection inspection) {
  std::size_t tiles = inspection.traffic.size();
  for (const auto& [tick, kept] : recent_) tiles += kept.traffic.size();
  while (!recent_.empty() &&
         (recent_.begin()->first + kTicksKept < reached_ || tiles > kTrafficTilesKept)) {
    tiles -= recent_.begin()->second.traffic.size();
    recent_.erase(recent_.begin());
  }
  recent_[reached_] = std::move(inspection);
}

Result<void> ReplayInspector::simulate(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  Result<server::LogPlayer> player = server::LogPlayer::create(replay_, server::program_modes());
  if (!player) return fail(player.error());
  Clock::duration took{};
  for (std::unique_lock lock(mutex_); !stop.stop_requested();) {
    reached_ = player->simulation().tick();
    wanted_tick_ = std::max(wanted_tick_, replay_.first_tick());
    if (reached_ + kTicksKept >= wanted_tick_ && !recent_.contains(reached_)) {
      net::Inspection found = inspection_of(player->simulation(), subject_);
      found.tick_us = static_cast<std::uint32_t>(took / std::chrono::microseconds(1));
      keep(std::move(found));
    }
    if (recent_.contains(wanted_tick_)) {
      wanted_changed_.wait(lock, stop, [&] { return !recent_.contains(wanted_tick_); });
      continue;
    }
    const net::Tick wanted = wanted_tick_;
    if (wanted < reached_) recent_.clear();
    lock.unlock();
    if (Result<void> near = player->go_near(wanted); !near) return near;
    took = {};
    if (player->simulation().tick() == reached_) {
      const Clock::time_point started = Clock::now();
      const Result<bool> stepped = player->step();
      if (!stepped) return fail(stepped.error());
      if (!*stepped) return fail(fmt::format("it ends at tick {}", reached_));
      took = Clock::now() - started;
    }
    lock.lock();
  }
  return {};
}

}  // namespace tickmarch::tools
