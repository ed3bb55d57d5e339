// The life of a match. server_clients.cpp has what clients ask of it.
#include "tickmarch/server/hosting/server.h"

#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/server/hosting/wire.h"

namespace tickmarch::server {
namespace {

using namespace std::chrono_literals;

constexpr int kSpareConnections = 16;  // so that a joiner too many can be told why
constexpr auto kWaitingInterval = 20ms;
constexpr auto kIdleInterval = 100ms;
constexpr auto kOverloadWarningInterval = 10s;

ServerStatus::Spread spread_of(const Durations& times) {
  return {times.mean_ms(), times.percentile_ms(0.5), times.percentile_ms(0.99), times.max_ms()};
}

}  // namespace

Result<std::unique_ptr<Server>> Server::create(ServerSettings settings, StageMaker make_stage,
                                               net::DatagramSink& sink) {
  settings.host.max_clients =
      settings.seating.players + settings.seating.spectators + kSpareConnections;
  Result<net::Host> host = net::Host::create(settings.host, sink);
  if (!host) return fail(host.error());
  auto server =
      std::make_unique<Server>(std::move(settings), std::move(make_stage), std::move(*host));
  if (auto ready = server->set_stage(); !ready) return fail(ready.error());
  return server;
}

Server::Server(ServerSettings settings, StageMaker make_stage, net::Host host)
    : settings_(std::move(settings)), make_stage_(std::move(make_stage)), host_(std::move(host)) {}

void Server::receive(net::HostTime now, const net::Address& from, net::Bytes datagram) {
  host_.receive(now, from, datagram);
  if (!clock_) due_ = std::min(due_, now.steady + kWaitingInterval);
}

void Server::update(net::HostTime now) {
  const auto started = std::chrono::steady_clock::now();
  host_.update(now);
  for (net::HostEvent event; host_.next_event(event);) handle(event, now.steady);
  const bool steps = clock_ && now.steady >= clock_->due() && !stage_->over();
  if (steps) step(now.steady);
  host_.flush(now);
  if (steps) {
    const std::chrono::nanoseconds taken = std::chrono::steady_clock::now() - started;
    tick_times_.add(taken);
    const double taken_ms = std::chrono::duration<double, std::milli>(taken).count();
    ++totals_.ticks_by_bucket[std::ranges::lower_bound(kTickBucketsMs, taken_ms) -
                              kTickBucketsMs.begin()];
  }

  if (clock_ && stage_->over()) {
    end_match("time limit", net::Cause::MatchEnded);
  } else if (clock_ && roster_.members().empty() && !stage_->plays_out()) {
    end_match("abandoned", net::Cause::MatchEnded);
  }
  replays_.check(stage_ ? stage_->recorder() : nullptr);
  const auto interval = host_.has_connections() ? kWaitingInterval : kIdleInterval;
  due_ = clock_ ? clock_->due() : now.steady + interval;
}

// Made when the first client comes, so that a large map never delays the last match's goodbyes.
Result<void> Server::set_stage() {
  Result<std::unique_ptr<Stage>> made = make_stage_();
  if (!made) return fail(made.error());
  const Stage& stage = **made;
  const Result<net::ViewId> view =
      host_.open_view(match_info(stage.scenario()), stage.terrain().cells());
  if (!view) return fail(view.error());
  view_ = *view;
  host_.publish(view_, stage.frame());
  Seating seating = settings_.seating;
  seating.reserved = stage.reserved_seats();
  roster_ = Roster(std::move(seating));
  map_name_ = stage.scenario().map_name;
  stage_ = std::move(*made);
  return {};
}

void Server::begin_match(net::Time now) {
  clock_.emplace(stage_->scenario().setup.ticks_per_second, now);
  replay_file_ = stage_->begin();
  log(LogLevel::Info,
      fmt::format("match {} begins on {} with {} units{}", ++totals_.matches_started,
                  stage_->scenario().map_name, stage_->frame().x.size(),
                  replay_file_.empty() ? "" : ", recorded to " + replay_file_.string()));
}

void Server::step(net::Time now) {
  ++totals_.ticks;
  lateness_.add(now - clock_->due());
  totals_.late_ticks += clock_->late(now) ? 1 : 0;
  const std::int64_t given_up = clock_->take(now);
  totals_.ticks_given_up += given_up;
  if (given_up > 0 && now >= next_overload_warning_) {
    next_overload_warning_ = now + kOverloadWarningInterval;
    log(LogLevel::Warning,
        fmt::format("the server cannot keep up, so the match runs slow: {} ticks' time given up",
                    totals_.ticks_given_up));
  }

  const Stage::Changes changes = stage_->step();
  for (const maps::Edit& edit : changes.edits) {
    host_.edit_terrain(view_, to_wire(edit.cells), stage_->terrain().cells());
  }
  const net::Frame frame = stage_->frame();
  notify_owners(changes.events, frame);
  host_.publish(view_, frame);
}

void Server::notify_owners(std::span<const game::Event> events, const net::Frame& frame) {
  for (const auto& [peer, member] : roster_.members()) {
    if (member.seat.player == 0) continue;
    for (const game::EventKind kind : {game::EventKind::Arrived, game::EventKind::GaveUp}) {
      noticed_.clear();
      for (const game::Event& event : events) {
        const bool own = frame.player[event.unit] == member.seat.player;
        if (own && event.kind == kind) noticed_.push_back(event.unit);
      }
      if (noticed_.empty()) continue;
      host_.notify(peer, static_cast<net::NoticeKind>(kind), frame.tick, noticed_);
    }
  }
}

void Server::end_match(const char* reason, net::Cause cause) {
  if (clock_) {
    log(LogLevel::Info, fmt::format("match {} ends at tick {}: {}", ++totals_.matches_ended,
                                    stage_->frame().tick, reason));
    stopping_ |= totals_.matches_ended == settings_.matches;
  }
  host_.close_view(view_, fmt::format(R"({{"reason": "{}"}})", reason));
  for (const auto& [peer, member] : roster_.members()) host_.dismiss(peer, cause);
  roster_.members().clear();
  replays_.adopt(stage_->finish(reason));
  stage_.reset();
  clock_.reset();
}

void Server::stop() {
  stopping_ = true;
  if (stage_) end_match("stopped", net::Cause::ServerClosed);
}

Result<void> Server::wait_for_replays(std::chrono::milliseconds patience) {
  return replays_.wait(patience);
}

ServerStatus Server::status(net::Time now) const {
  using enum ServerStatus::Phase;
  ServerStatus status{.taken = now,
                      .phase = stopping_ ? Stopping : (clock_ ? Playing : Waiting),
                      .replay = replay_file_,
                      .replay_trouble = replays_.trouble(),
                      .seats = settings_.seating.players,
                      .tick_ms = spread_of(tick_times_),
                      .late_ms = spread_of(lateness_),
                      .totals = totals_,
                      .network = host_.counters()};
  status.totals.replay_faults = replays_.faults();
  status.map = map_name_;
  if (!stage_) return status;
  status.tick = stage_->frame().tick;
  status.units = stage_->frame().x.size();
  const sim::PathStats paths = stage_->path_stats();
  status.path_queue_depth = paths.queue_depth;
  status.path_wait_p99_ticks = percentile(paths.waits, 0.99);
  status.path_wait_max_ticks = percentile(paths.waits, 1);
  for (const auto& [peer, member] : roster_.members()) {
    const net::PeerStats stats = host_.stats(peer).value_or(net::PeerStats());
    status.clients.push_back({member.seat, member.name, stats.connected, stats.link});
  }
  return status;
}

}  // namespace tickmarch::server
