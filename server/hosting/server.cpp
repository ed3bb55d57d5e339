#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/server/hosting/server_parts.h"

namespace tickmarch::server {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kSpareConnections = 16;  // so that a joiner too many can be told why
constexpr auto kWaitingInterval = 20ms;
constexpr auto kIdleInterval = 250ms;
constexpr auto kSummaryInterval = 100ms;
constexpr auto kSlowWarningInterval = 10s;
// It is overloaded after a window in which its matches lost this much of their time.
constexpr auto kLoadWindow = 5s;
constexpr double kOverloadShare = 0.1;

ServerStatus::TimeStats time_stats(const DurationHistogram& times) {
  return {times.mean_ms(), times.percentile_ms(0.5), times.percentile_ms(0.99), times.max_ms()};
}

}  // namespace

Result<std::unique_ptr<Server>> Server::create(ServerSettings settings, net::DatagramSink& sink) {
  if (settings.plan.rotation.empty()) return fail("there is no match to host");
  // Twice the seats, since those who read a result stay while the next match fills.
  const int for_match = 2 * sim::kMaxPlayers + settings.plan.seating.spectators;
  settings.host.max_clients =
      std::min(net::kMaxClients, settings.max_matches * for_match + kSpareConnections);
  Result<net::Host> host = net::Host::create(settings.host, sink);
  if (!host) return fail(host.error());
  auto parts = std::make_unique<Parts>(std::move(settings), std::move(*host));
  Room* first = parts->vacant_room();
  if (first == nullptr) return fail("there is no room for a match");
  if (const Result<bool> ready = first->takes_joiners(true); !ready) return fail(ready.error());
  return std::make_unique<Server>(std::move(parts));
}

Server::Parts::Parts(ServerSettings settings, net::Host host)
    : settings_(std::move(settings)),
      plan_(std::make_shared<const MatchPlan>(std::move(settings_.plan))),
      context_{std::move(host), settings_.prepares_in_background, settings_.host.grace},
      workers_(std::min(settings_.threads, settings_.max_matches)) {}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Server::~Server() = default;

void Server::receive(net::HostTime now, const net::Address& from, net::Bytes datagram) {
  parts_->context_.host.receive(parts_->awake(now), from, datagram);
  if (!parts_->is_playing()) parts_->due_ = std::min(parts_->due_, now.steady + kWaitingInterval);
}

net::Time Server::due() const { return parts_->due_; }
void Server::update(net::HostTime now) { parts_->update(now); }

void Server::Parts::guard(Room& room, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    room.crash(error.what());
  } catch (...) {
    room.crash("an exception of unknown type");
  }
}

void Server::Parts::update(net::HostTime now) {
  const net::Time started = Clock::now();
  const net::HostTime awake_now = awake(now);
  context_.steady = now.steady;
  context_.now = awake_now.steady;
  context_.host.update(awake_now);
  std::erase_if(joiners_, [&](const net::HostEvent& event) { return answer_joiner(event); });
  for (net::HostEvent event; context_.host.next_event(event);) handle(event);
  for (const auto& room : rooms_) guard(*room, [&] { room->update(); });
  step_due_rooms(awake_now, Clock::now() - started);
  judge_load();
  tidy();

  const bool is_idle = !context_.host.has_connections() && !stopping_;
  std::optional<net::Time> next_tick;
  for (const auto& room : rooms_) {
    const TickClock* clock = room->clock();
    if (clock != nullptr) next_tick = std::min(clock->due(), next_tick.value_or(clock->due()));
  }
  due_ = next_tick.value_or(now.steady + (is_idle ? kIdleInterval : kWaitingInterval));
}

void Server::Parts::step_due_rooms(net::HostTime awake_now, net::Duration shared_time) {
  const net::Time now = context_.steady;
  Totals& totals = context_.totals;
  stepping_.clear();
  std::vector<bool> is_live;
  for (const auto& room : rooms_) {
    TickClock* clock = room->clock();
    if (clock == nullptr || now < clock->due()) continue;
    stepping_.push_back(room.get());
    is_live.push_back(!room->is_over());
    if (room->is_over()) {
      clock->take(now);  // only its delayed spectators are left
      continue;
    }
    ++totals.ticks;
    lateness_.add(now - clock->due());
    totals.late_ticks += clock->late(now) ? 1 : 0;
    totals.ticks_given_up += clock->take(now);
  }
  const auto count = static_cast<std::uint32_t>(stepping_.size());
  workers_.run(count, [&](std::uint32_t i) { stepping_[i]->step(); });
  std::vector<net::Duration> times(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    guard(*stepping_[i], [&] { times[i] = stepping_[i]->publish(); });
  }
  const net::Time flushing = Clock::now();
  context_.host.flush(awake_now);
  shared_time += Clock::now() - flushing;

  for (std::uint32_t i = 0; i < count; ++i) {
    if (!is_live[i]) continue;
    const net::Duration taken = times[i] + shared_time / count;
    tick_times_.add(taken);
    ++totals.ticks_by_bucket[std::ranges::lower_bound(kTickBucketsMs, net::seconds(taken) * 1000) -
                             kTickBucketsMs.begin()];
  }
}

void Server::Parts::judge_load() {
  const Totals& totals = context_.totals;
  const std::uint64_t given_up = totals.ticks_given_up - before_window_.ticks_given_up;
  if (given_up > 0 && context_.steady >= next_slow_warning_) {
    next_slow_warning_ = context_.steady + kSlowWarningInterval;
    log(LogLevel::Warning,
        fmt::format("the server cannot keep up, so its matches run slow: {} ticks' time given up",
                    totals.ticks_given_up));
  }
  if (context_.steady < window_ends_) return;
  const std::uint64_t owed = totals.ticks - before_window_.ticks + given_up;
  const bool overloaded =
      static_cast<double>(given_up) > kOverloadShare * static_cast<double>(owed);
  if (std::exchange(overloaded_, overloaded) != overloaded) {
    log(overloaded ? LogLevel::Warning : LogLevel::Info,
        overloaded ? "the server is overloaded, and opens no match beside those that are running"
                   : "the server is no longer overloaded");
  }
  before_window_ = totals;
  window_ends_ = context_.steady + kLoadWindow;
}

void Server::Parts::tidy() {
  std::erase_if(rooms_, [](const auto& room) { return room->is_closed(); });
  vacant_room();  // so that it is prepared by the time that someone comes
  if (context_.now < next_summary_ && context_.host.has_connections()) return;
  next_summary_ = context_.now + kSummaryInterval;
  std::vector<const Recorder*> recorders;
  net::ServerSummary summary{.version = TICKMARCH_VERSION,
                             .draining = draining_,
                             .max_matches = static_cast<std::uint16_t>(settings_.max_matches)};
  for (const auto& room : rooms_) {
    if (const Recorder* recorder = room->recorder()) recorders.push_back(recorder);
    if (!room->is_over()) summary.matches.push_back(room->summary());
  }
  context_.replays.check(recorders);
  context_.host.set_summary(std::move(summary));
}

bool Server::Parts::is_playing() const {
  return std::ranges::any_of(
      rooms_, [](const auto& room) { return room->has_begun() && !room->is_over(); });
}

bool Server::Parts::is_done() const {
  const bool has_had_all =
      settings_.matches > 0 && context_.totals.matches_ended >= settings_.matches;
  return (draining_ || has_had_all) && !is_playing();
}

bool Server::stopped() const {
  return parts_->is_done() && parts_->rooms_.empty() && !parts_->context_.host.has_connections();
}

Result<void> Server::wait_for_replays(std::chrono::milliseconds timeout) {
  return parts_->context_.replays.wait(timeout);
}

net::Key Server::public_key() const { return parts_->context_.host.public_key(); }

ServerStatus Server::status(net::Time now) const {
  using enum ServerStatus::Phase;
  const ServerContext& context = parts_->context_;
  const ServerStatus::Phase serving = parts_->is_playing() ? Playing : Waiting;
  ServerStatus status{.taken = now,
                      .phase = parts_->is_done() ? Stopping : serving,
                      .draining = parts_->draining_,
                      .overloaded = parts_->overloaded_,
                      .max_matches = parts_->settings_.max_matches,
                      .replay = context.last_replay,
                      .result = context.last_result,
                      .replay_trouble = context.replays.trouble(),
                      .tick_ms = time_stats(parts_->tick_times_),
                      .late_ms = time_stats(parts_->lateness_),
                      .totals = context.totals,
                      .network = context.host.counters()};
  status.totals.replay_faults = context.replays.faults();
  for (const auto& room : parts_->rooms_) status.matches.push_back(room->status());
  return status;
}

}  // namespace tickmarch::server
