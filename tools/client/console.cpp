#include "tickmarch/tools/client/console.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cstdio>

#include "tickmarch/server/hosting/wire.h"
#include "tickmarch/server/log/escape.h"
#include "tickmarch/server/scenario/order_json.h"
#include "tickmarch/tools/client/secret_file.h"

namespace tickmarch::tools {
namespace {

using namespace std::chrono_literals;
using server::json_text;

constexpr int kLinesAtOnce = 256;
// After a longer gap, the client no longer knows where units were.
constexpr std::uint64_t kMaxStateAgeTicks = 40;

template <class... Values>
void print_line(fmt::format_string<Values...> format, Values&&... values) {
  const std::string line = fmt::format(format, std::forward<Values>(values)...) + '\n';
  std::fwrite(line.data(), 1, line.size(), stdout);
}

void print_rejected(std::uint64_t line, std::string_view reason) {
  print_line(R"({{"event": "rejected", "order": {}, "reason": {}}})", line, json_text(reason));
}

std::uint64_t rounded_up(std::uint64_t tick, std::uint64_t step) {
  return (tick + step - 1) / step * step;
}

}  // namespace

Console::Console(net::UdpClient& client, ConsoleSettings settings)
    : client_(client), settings_(std::move(settings)), input_(STDIN_FILENO) {}

Result<void> Console::run(const std::atomic<bool>& stop) {
  constexpr std::uint64_t kNever = std::numeric_limits<net::Tick>::max();
  while (!outcome_) {
    client_.poll(input_.ended() ? 25ms : 5ms,
                 static_cast<net::Tick>(std::min(next_state_.value_or(kNever), kNever)));
    if (stop) client_.leave();
    for (net::Event event; !outcome_ && client_.next_event(event);) take(event);
    if (!outcome_) {
      print_states();
      if (client_.state() == net::ClientState::Joined) take_orders();
    }
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) return fail("cannot write to stdout");
  }
  return *outcome_;
}

void Console::take_orders() {
  for (int i = 0; i < kLinesAtOnce && unanswered_.size() < net::kMaxWaitingOrders; ++i) {
    const auto line = input_.next();
    if (!line) break;
    const std::uint64_t number = lines_read_++;
    if (*line && (*line)->find_first_not_of(" \t") == std::string::npos) continue;
    const Result<void> sent = send(*line);
    unanswered_.push_back({number, sent ? std::nullopt : std::optional(sent.error())});
  }
  print_faults();
}

Result<void> Console::send(const Result<std::string>& line) {
  if (!line) return fail(line.error());
  Result<sim::Order> order = server::parse_order(*line);
  if (!order) return fail(order.error());
  const auto number = client_.order(server::to_wire(std::move(*order)));
  if (!number) return fail(number.error());
  return {};
}

void Console::take(const net::Event& event) {
  using enum net::EventKind;
  const net::Area area = event.area;
  switch (event.kind) {
    case Joined:
      if (!settings_.ticket_file.empty()) {
        const auto saved = replace_secret(settings_.ticket_file, client_.ticket());
        if (!saved) outcome_ = saved;
      }
      return print_line(R"({{"event": "joined", "player": {}, "tick": {}}})", client_.seat().player,
                        event.tick);
    case Accepted:
    case Rejected:
      if (event.kind == Accepted) {
        print_line(R"({{"event": "accepted", "order": {}, "tick": {}}})",
                   unanswered_.front().number, event.tick);
      } else {
        print_rejected(unanswered_.front().number, event.text);
      }
      unanswered_.pop_front();
      return print_faults();
    case Notice:
      if (event.notice > net::NoticeKind::GaveUp) return;
      return print_line(R"({{"event": "{}", "tick": {}, "units": [{}]}})",
                        event.notice == net::NoticeKind::Arrived ? "arrived" : "gave_up",
                        event.tick, fmt::join(event.units, ", "));
    case TerrainChanged:
      return print_line(R"({{"event": "terrain", "from": [{}, {}], "to": [{}, {}]}})", area.x,
                        area.y, area.x + area.width - 1, area.y + area.height - 1);
    case Synced:
      if (settings_.every_ticks > 0) next_state_ = rounded_up(event.tick, settings_.every_ticks);
      return;
    case Interrupted:
      next_state_.reset();
      return print_line(R"({{"event": "interrupted", "tick": {}}})", event.tick);
    case Resumed:
      return print_line(R"({{"event": "resumed", "tick": {}}})", event.tick);
    case MatchStarted:
      return next_state_.reset();
    case MatchEnded:
      return print_states();
    case Left:
      return finish(event);
    default:
      return;
  }
}

void Console::finish(const net::Event& left) {
  using enum net::Cause;
  for (const Line& line : unanswered_) {
    if (line.fault) print_rejected(line.number, *line.fault);
  }
  print_line(R"({{"event": "left", "reason": {}}})", json_text(left.text));
  const bool has_joined = !client_.ticket().empty();
  const bool is_fine = left.cause == Quit ||
                       (has_joined && (left.cause == MatchEnded || left.cause == ServerClosed));
  outcome_ = is_fine ? Result<void>() : fail((has_joined ? "left: " : "cannot join: ") + left.text);

  // A ticket outlives only a time-out; any other would just get the next run refused.
  const bool is_spent =
      has_joined ? left.cause != TimedOut && left.cause != Replaced : left.cause == SeatLost;
  std::error_code ignored;
  if (is_spent) std::filesystem::remove(settings_.ticket_file, ignored);
}

void Console::print_faults() {
  for (; !unanswered_.empty() && unanswered_.front().fault; unanswered_.pop_front()) {
    print_rejected(unanswered_.front().number, *unanswered_.front().fault);
  }
}

void Console::print_states() {
  if (!next_state_ || !client_.synced()) return;
  const std::uint64_t newest = client_.tick();
  if (*next_state_ + kMaxStateAgeTicks < newest) {
    next_state_ = rounded_up(newest, settings_.every_ticks);
  }
  for (; *next_state_ <= newest; *next_state_ += settings_.every_ticks) {
    print_state(static_cast<net::Tick>(*next_state_));
  }
}

void Console::print_state(net::Tick tick) {
  std::vector<std::string> types;
  for (const net::UnitType& type : client_.match().unit_types)
    types.push_back(json_text(type.name));
  client_.units_at(tick, units_);
  std::string list;
  for (const net::Unit& unit : units_) {
    fmt::format_to(std::back_inserter(list),
                   R"({}{{"id": {}, "player": {}, "type": {}, "x": {:.3f}, "y": {:.3f})",
                   list.empty() ? "" : ", ", unit.id, unit.player, types[unit.type], unit.x,
                   unit.y);
    if (unit.height != 0) list += fmt::format(R"(, "height": {:.3f})", unit.height);
    list += '}';
  }
  print_line(R"({{"event": "state", "tick": {}, "units": [{}]}})", tick, list);
}

}  // namespace tickmarch::tools
