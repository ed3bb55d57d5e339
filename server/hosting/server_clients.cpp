// What clients ask of a server: to join, to order and to leave.
#include <fmt/core.h>

#include "tickmarch/server/hosting/server.h"
#include "tickmarch/server/hosting/wire.h"
#include "tickmarch/server/log/escape.h"

namespace tickmarch::server {
namespace {

// The name comes last and in quotes, so that it cannot pass for more of the line.
std::string describe(const Member& member, const std::string& what) {
  const std::string id = member.client_id ? fmt::format(" client={}", *member.client_id) : "";
  return fmt::format("{} address={}{} name={}", what, net::to_string(member.address), id,
                     json_text(member.name));
}

}  // namespace

void Server::handle(net::HostEvent& event, net::Time now) {
  using enum net::HostEventKind;
  if (event.kind == Joining) return join(event, now);
  const auto found = roster_.members().find(event.peer);
  if (found == roster_.members().end()) return;
  Member& member = found->second;
  if (event.kind == Ordered) {
    order(event, member);
  } else if (event.kind == Dropped) {
    report(member, NoteKind::Dropped, "fell silent");
  } else if (event.kind == Resumed) {
    member.address = event.address;
    report(member, NoteKind::Resumed, "is back");
    remove_banned();
  } else if (event.kind == Left) {
    report(member, NoteKind::Left, fmt::format("left ({})", net::describe(event.cause)));
    roster_.members().erase(found);
  }
}

void Server::join(const net::HostEvent& event, net::Time now) {
  Member member{.name = event.claims.name, .address = event.address, .client_id = event.client_id};
  const auto refuse = [&](net::Cause cause, std::string_view why) {
    host_.dismiss(event.peer, cause, why);
    ++totals_.joins_refused;
    refusal_log_.log(LogLevel::Info, describe(member, fmt::format("refused a client ({})", why)));
  };
  if (stopping_) return refuse(net::Cause::ServerClosed, net::describe(net::Cause::ServerClosed));
  if (bans_.bans(member.address, member.client_id)) {
    return refuse(net::Cause::Banned, net::describe(net::Cause::Banned));
  }
  if (!stage_) {
    const auto started = std::chrono::steady_clock::now();
    if (const Result<void> ready = set_stage(); !ready) {
      refusal_log_.log(LogLevel::Error, "cannot start a match: " + ready.error());
      return refuse(net::Cause::Other, "the server cannot start a match");
    }
    now += std::chrono::steady_clock::now() - started;
  }
  const Result<net::Seat> seat = roster_.seat_for(event.claims);
  if (!seat) return refuse(net::Cause::Full, seat.error());

  member.seat = *seat;
  roster_.members()[event.peer] = member;
  ++totals_.joins;
  host_.admit(event.peer, *seat);
  host_.show(event.peer, view_);
  if (!clock_ && (seat->player != 0 || roster_.seats() == 0)) begin_match(now);
  report(member, NoteKind::Joined, "joined");
}

void Server::order(net::HostEvent& event, const Member& member) {
  Result<void> taken = fail("spectators cannot give orders");
  if (member.seat.player != 0) {
    Result<sim::Order> order = from_wire(std::move(event.order), member.seat.player);
    taken = order ? stage_->submit(std::move(*order)) : fail(order.error());
  }
  if (taken) {
    ++totals_.orders_accepted;
    return host_.accept(event.peer, event.order_number, stage_->frame().tick);
  }
  ++totals_.orders_rejected;
  host_.reject(event.peer, event.order_number, taken.error());
  order_log_.log(LogLevel::Debug, describe(member, "rejected an order (" + taken.error() + ")"));
}

void Server::report(const Member& member, NoteKind kind, const std::string& what) {
  const net::PlayerId player = member.seat.player;
  const std::string who = player == 0 ? "a spectator" : fmt::format("player {}", player);
  client_log_.log(LogLevel::Info, describe(member, who + " " + what));
  if (Recorder* recorder = stage_->recorder(); recorder != nullptr && player != 0) {
    recorder->note({stage_->frame().tick, kind, player, member.name});
  }
}

void Server::set_bans(BanList bans) {
  bans_ = std::move(bans);
  remove_banned();
}

void Server::remove_banned() {
  std::erase_if(roster_.members(), [&](const auto& entry) {
    const auto& [peer, member] = entry;
    const std::optional<net::PeerStats> stats = host_.stats(peer);
    if (!bans_.bans(stats ? stats->address : member.address, member.client_id)) return false;
    host_.dismiss(peer, net::Cause::Banned);
    report(member, NoteKind::Left, "left (banned)");
    return true;
  });
}

}  // namespace tickmarch::server
