// The messages of the reliable stream as plain values, and their FlatBuffers encoding.
// schema/tickmarch.fbs describes the fields, and docs/protocol.md when each is sent.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tickmarch/net/lobby.h"
#include "tickmarch/net/transport/handshake.h"
#include "tickmarch/net/types.h"

namespace tickmarch::net {

inline constexpr std::size_t kMaxMessageBytes = 2 << 20;
inline constexpr std::size_t kMaxResultBytes = 65536;
inline constexpr std::size_t kMaxUnitTypes = 256;
inline constexpr std::size_t kMaxLinks = 1024;
inline constexpr int kMaxTicksPerSecond = 1000;

namespace message {

// A message from a later version of the protocol, to be skipped.
struct Unknown {};

struct Hello {
  std::uint16_t version = kProtocolVersion;
  std::string name;
  bool spectate = false;
  std::string match;
  std::optional<std::uint64_t> first_unanswered;
  bool confirms_teams = false;
};

struct Order {
  std::uint64_t number = 0;
  net::Order order;  // without its units
  std::vector<std::uint8_t> packed_units;
};

struct Camera {
  Area area;
};

struct Welcome {
  Seat seat;
  Tick tick = 0;
  std::uint64_t next_order = 0;
  Ticket ticket{};
  Key server_key{};
  std::uint32_t grace_ms = 0;
};

struct Goodbye {
  Cause cause = Cause::Other;
  std::string reason;
};

struct Verdict {
  std::uint64_t number = 0;
  bool accepted = false;
  Tick tick = 0;
  std::string reason;
};

struct MatchStart {
  Tick tick = 0;
  MatchInfo info;
};

struct Terrain {
  Area area;
  std::vector<std::uint8_t> compressed;
};

struct Heights {
  Area level;
  std::uint8_t samples_per_cell = 0;
  Area area;
  std::vector<std::uint8_t> compressed;
};

struct Synced {};

struct Notice {
  NoticeKind kind = NoticeKind::Arrived;
  Tick tick = 0;
  std::vector<std::uint8_t> packed_units;
};

struct MatchEnd {
  Tick tick = 0;
  std::string result;
};

struct Refusal {
  RequestKind kind = RequestKind::Ready;
  std::string reason;
};

struct Lobby {
  Seat seat;
  net::Lobby lobby;
};

struct Chat {
  Tick tick = 0;
  net::Chat chat;
};

struct PlayerFields {
  Tick tick = 0;
  PlayerId player = 0;
  std::vector<std::int32_t> values;
};

struct PlayerStatus {
  Tick tick = 0;
  PlayerId player = 0;
  net::PlayerStatus status;
};

}  // namespace message

// In the order of the schema's Body union.
using Message =
    std::variant<message::Unknown, message::Hello, message::Order, message::Camera,
                 message::Welcome, message::Goodbye, message::Verdict, message::MatchStart,
                 message::Terrain, message::Synced, message::Notice, message::MatchEnd, Request,
                 message::Refusal, message::Lobby, message::Chat, message::PlayerFields, Inspection,
                 message::Heights, message::PlayerStatus>;

// A message with its size prefix. It is shared, so that one encoding serves many streams.
using EncodedMessage = std::shared_ptr<const std::vector<std::uint8_t>>;

EncodedMessage encode(const Message& message);
// `bytes` must be aligned to 8. Text comes out cleaned, and sizes within their limits.
std::optional<Message> decode(Bytes bytes);

// Fails if the match is past what the protocol can carry.
Result<void> validate(const MatchInfo& info);
Result<void> validate(const std::vector<Choice>& choices);

}  // namespace tickmarch::net
