// The server's side of the protocol. It does no I/O, reads no clock and belongs to one thread:
//
//   until the tick is due, host.receive() each datagram
//   host.update(), and answer each host.next_event()
//   step the world; host.edit_terrain(), host.notify(), host.publish()
//   host.flush()
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tickmarch/net/datagram.h"
#include "tickmarch/net/keys.h"
#include "tickmarch/net/lobby.h"
#include "tickmarch/net/summary.h"
#include "tickmarch/net/types.h"

namespace tickmarch::net {

// Neither is ever reused, and calls with one that is gone do nothing.
using PeerId = std::uint64_t;  // a client, for as long as it has a seat, across reconnects
using ViewId = std::uint64_t;  // what some clients see: a match, or one team's part of it

inline constexpr int kMaxClients = 1024;

struct HostTime {
  Time steady;
  std::uint64_t unix_s = 0;  // only for the expiry of tokens

  static HostTime now();
};

// The furthest that Keyframe::at() may be from the truth; from 64 to 4096.
struct Tolerance {
  std::int32_t moving = 240;
  std::int32_t standing = 100;
};

struct HostSettings {
  // Opens connect tokens, and gives the key that clients pin. Without it, each run has a new one.
  std::optional<Key> private_key;
  // Otherwise the address is enough, or the address and the password.
  bool require_token = false;
  std::string password;
  std::uint64_t protocol_id = kDefaultProtocolId;
  // A token must list one of these: the bound address, or those that players reach it by.
  std::vector<Address> public_addresses;

  int max_clients = 128;  // seated or dropped, spectators included
  int max_clients_per_address = 128;
  Duration timeout = std::chrono::seconds(5);  // of silence; a token brings its own
  Duration grace = std::chrono::seconds(60);   // for which a dropped client keeps its seat

  // For each client. Orders past these are rejected; five seconds' worth may come at once.
  int orders_per_second = 200;
  int ordered_units_per_second = 200'000;
  // For each client. The budget moves between the two as datagrams are lost or arrive.
  int min_bytes_per_second = 16'000;
  int max_bytes_per_second = 512'000;
  Tolerance tolerance;
};

enum class HostEventKind : std::uint8_t {
  Joining,  // answer with admit() or dismiss()
  Ordered,  // answer with accept() or reject()
  Dropped,  // fell silent, and keeps its seat for the grace time
  Resumed,
  Left,       // the peer is gone; not sent for one that was dismissed
  Requested,  // carry it out, or refuse()
};

struct HostEvent {
  HostEventKind kind = HostEventKind::Joining;
  PeerId peer = 0;

  // Joining and Resumed
  Address address;
  // Joining. The name is valid UTF-8 without control characters, and may be empty. Only a token
  // can name a seat.
  Claims claims;
  std::optional<std::uint64_t> client_id;  // of the token
  std::string match;                       // which one it asks for; mostly empty

  // Ordered. Only sizes and rates were checked.
  std::uint64_t order_number = 0;
  Order order;

  // Requested. Only the rate was checked; the text is like a name, but longer.
  Request request;

  // Left
  Cause cause = Cause::Other;
};

// One tick of a view, indexed by slot. It may grow from tick to tick, but not shrink.
struct Frame {
  Tick tick = 0;
  std::span<const std::int32_t> x, y;
  std::span<const std::int32_t> height;  // may be empty
  std::span<const PlayerId> player;      // 0 where the view has no unit
  std::span<const std::uint8_t> type;
  std::span<const std::uint16_t> generation;              // below 4096; may be empty
  std::span<const std::span<const std::int32_t>> fields;  // one for each of field_names
};

struct HostCounters {
  std::uint64_t datagrams_received = 0, bytes_received = 0;
  std::uint64_t datagrams_sent = 0, bytes_sent = 0;
  std::uint64_t datagrams_malformed = 0;  // junk, forged, or from nobody known
  std::uint64_t datagrams_throttled = 0;
  std::uint64_t joins_refused = 0;     // before the Joining event
  std::uint64_t orders_throttled = 0;  // rejected without an Ordered event
};

struct PeerStats {
  Address address;
  bool connected = false;
  LinkStats link;
  int budget_bytes_per_second = 0;
  std::uint32_t stale_units = 0;  // waiting for room in the budget
};

class Host {
 public:
  // The sink must outlive the host.
  static Result<Host> create(HostSettings settings, DatagramSink& sink);
  Host(Host&&) noexcept;
  Host& operator=(Host&&) noexcept;
  ~Host();

  void receive(HostTime now, const Address& from, Bytes datagram);
  // Notices silence. Call it, and flush(), at least ten times a second while anyone is connected.
  void update(HostTime now);
  bool next_event(HostEvent& event);
  // Sends what the calls below have queued.
  void flush(HostTime now);

  // Again for an admitted peer, it changes the seat; the next tell() of the lobby says so.
  void admit(PeerId peer, Seat seat);
  // Refuses a joiner or removes a client, after what was queued for it. Without a reason, the
  // client shows describe(cause).
  void dismiss(PeerId peer, Cause cause, std::string_view reason = {});
  // `tick` is the one whose step applies the order.
  void accept(PeerId peer, std::uint64_t order_number, Tick tick);
  void reject(PeerId peer, std::uint64_t order_number, std::string_view reason);
  void notify(PeerId peer, NoticeKind kind, Tick tick, std::span<const UnitId> units);
  // These reach only an admitted peer that is connected, so tell the lobby again after Resumed.
  void tell(PeerId peer, const Lobby& lobby);
  void tell(PeerId peer, Tick tick, const Chat& chat);
  void tell(PeerId peer, const Inspection& inspection);
  void refuse(PeerId peer, RequestKind kind, std::string_view reason);
  // After show(). Sends nothing if the peer has these values, so it may be called each tick.
  void tell_fields(PeerId peer, Tick tick, PlayerId player, std::span<const std::int32_t> values);
  // What ask_summary() gets. Who may join is filled in from the settings.
  void set_summary(ServerSummary summary);

  // `terrain` has a byte for each cell, row by row. Publish a first frame before the next flush.
  Result<ViewId> open_view(const MatchInfo& info, Bytes terrain);
  // Streams the view's map and units to an admitted peer, and keeps them up to date.
  void show(PeerId peer, ViewId view);
  // Takes the cells of `changed` from the whole terrain as it now is.
  void edit_terrain(ViewId view, Area changed, Bytes terrain);
  // Ticks must rise. Flush after each: a frame that is skipped costs more to make up for.
  void publish(ViewId view, const Frame& frame);
  // Tells its watchers that the match is over. They stay connected until they are dismissed.
  void close_view(ViewId view, std::string_view result = {});

  // False once all are gone and have been told so. To shut down, dismiss everyone and keep
  // receiving, updating and flushing until then; that takes at most three seconds.
  bool has_connections() const;
  Key public_key() const;
  const HostCounters& counters() const;
  std::optional<PeerStats> stats(PeerId peer) const;

 private:
  class Impl;
  explicit Host(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace tickmarch::net
