// The client's copy of its match: the lobby, the terrain, the units and the time. It applies what
// the server sends, and queues an Event for each change. The connection is left to the Client.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "tickmarch/net/client/effect_queue.h"
#include "tickmarch/net/client/event_queue.h"
#include "tickmarch/net/client/playout_clock.h"
#include "tickmarch/net/common/token_bucket.h"
#include "tickmarch/net/replication/heights.h"
#include "tickmarch/net/replication/unit_replica.h"
#include "tickmarch/net/session/messages.h"
#include "tickmarch/net/session/packet.h"

namespace tickmarch::net {

class MatchReplica {
 public:
  struct State {
    Lobby lobby;
    Inspection inspection;
    MatchInfo info;
    std::array<std::vector<std::int32_t>, kMaxPlayers> player_fields;
    std::array<PlayerStatus, kMaxPlayers> player_status;
    std::vector<std::uint8_t> terrain;
    HeightReplica heights;
    UnitReplica units;
    PlayoutClock clock;
    bool synced = false;
  };

  explicit MatchReplica(EventQueue& events) : events_(events) {}

  // Both return false for what breaks the protocol. Packet numbers are ReliableEndpoint's.
  bool apply(Time now, const Message& message, std::int64_t newest_packet);
  bool apply_units(Time now, const Packet& packet, std::int64_t number);
  void advance(Time now) { state_.clock.advance(now); }
  void take_effects(std::vector<Effect>& effects) { effects_.take(effects); }
  // The state stays readable, but takes no units until the server starts the match again.
  void on_disconnected();

  const State& state() const { return state_; }

 private:
  void start_match(Time now, const message::MatchStart& start);

  EventQueue& events_;
  State state_;
  EffectQueue effects_;
  TokenBucket starts_;
  bool has_ended_ = false;
  // Packets up to this number may hold the units of another match. Empty before a MatchStart.
  std::optional<std::int64_t> starts_after_;
};

}  // namespace tickmarch::net
