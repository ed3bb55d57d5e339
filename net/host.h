// The server's end of the wire protocol (docs/protocol.md). It authenticates and encrypts
// connections, delivers each order exactly once and across reconnects, and replicates units by dead
// reckoning within each client's bandwidth. Who gets a seat, what an order means and what a team
// may see are left to the caller.
//
// A Host does no I/O, reads no clock and belongs to one thread. Each tick goes like this:
//
//   until the tick is due, host.receive() each datagram
//   host.update(), and answer each host.next_event()
//   step the world, and give each view to its ViewEncoder; any thread may do this
//   host.publish() the updates, and host.notify()
//   host.flush()
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tickmarch/net/client_record.h"
#include "tickmarch/net/datagram.h"
#include "tickmarch/net/keys.h"
#include "tickmarch/net/lobby.h"
#include "tickmarch/net/summary.h"
#include "tickmarch/net/types.h"
#include "tickmarch/net/web_socket.h"

namespace tickmarch::net {

// Ids are never reused, and a call with one that is gone does nothing.
using PeerId = std::uint64_t;  // a client; the id lasts as long as its seat, across reconnects
using ViewId = std::uint64_t;  // a match as some clients see it: whole, or through a team's fog
// The caller's name for a client of an earlier run that it expects back.
using ReturnId = std::uint32_t;

struct ViewUpdate;

inline constexpr int kMaxClients = 1024;

struct HostTime {
  Time steady;
  std::uint64_t unix_s = 0;  // only for the expiry of tokens

  static HostTime now();
};

// How far a client's dead reckoning may drift from a unit's true position before it is corrected,
// in 1/1024 of a cell, from 64 to 4096. Smaller values cost more bandwidth.
struct Tolerance {
  std::int32_t moving = 240;
  std::int32_t standing = 100;
};

struct HostSettings {
  // Decrypts connect tokens, and derives the public key that clients pin. Without it, each run gets
  // a random key pair.
  std::optional<Key> private_key;
  // If false, a client needs only the address, and the password if there is one.
  bool require_token = false;
  std::string password;
  std::uint64_t protocol_id = kDefaultProtocolId;
  // A token must list one of these: the bound address, or those that players reach it by.
  std::vector<Address> public_addresses;
  // Where to answer browsers, if there are any. It must outlive the host.
  SocketSink* sockets = nullptr;

  int max_clients = 128;  // seated or dropped, spectators included
  int max_clients_per_address = 128;
  Duration timeout = std::chrono::seconds(5);  // of silence; a connect token sets its own
  Duration grace = std::chrono::seconds(60);   // how long a dropped client keeps its seat

  // Rate limits for each client. Orders past them are rejected; a burst may take five seconds'
  // worth.
  int orders_per_second = 200;
  int ordered_units_per_second = 200'000;
  // The range in which congestion control moves each client's send rate.
  int min_bytes_per_second = 16'000;
  int max_bytes_per_second = 512'000;
  Tolerance tolerance;  // for the encoders of its views
};

enum class HostEventKind : std::uint8_t {
  Joining,  // answer with admit() or dismiss()
  Ordered,  // answer with accept() or reject()
  Dropped,  // fell silent, and keeps its seat for the grace time
  Resumed,
  Left,       // the peer is gone; not sent for one that was dismissed
  Requested,  // carry out the request, or refuse() it
};

// Something that the game must act on. The comments name the kinds that set each field.
struct HostEvent {
  HostEventKind kind = HostEventKind::Joining;
  PeerId peer = 0;

  // Joining and Resumed
  Address address;
  // Joining. The name is valid UTF-8 without control characters, and may be empty. Only a token
  // can name a seat.
  Claims claims;
  std::optional<std::uint64_t> client_id;  // from the connect token, if it had one
  std::string match;                       // the name of the match to join; empty for any

  // Ordered. Only its size and the rate limits have been checked.
  std::uint64_t order_number = 0;
  Order order;

  // Requested. Only the rate limit has been checked. The text is cleaned like a name.
  Request request;

  // Left
  Cause cause = Cause::Other;

  // Joining and Resumed: the client will say ready again after the teams have changed.
  bool confirms_teams = false;
  // Joining and Resumed: what a later run needs to expect() this client. Only with a private key.
  // Its ledger is where a joiner's begins, and the caller keeps that up.
  std::optional<ClientRecord> record{};
  // Joining: the joiner has shown that it is this expected client.
  std::optional<ReturnId> returning{};
};

// What the engine tells of each unit, beside the mode's fields. docs/protocol.md gives the values
// of each column, of which 0 is the usual one.
enum StatusColumn : std::uint8_t {
  kFacingColumn,
  kFlagsColumn,
  kSpeedColumn,
  kSightColumn,
  kDetectionColumn,
  kCarrierColumn,
  kOpenToColumn,
  kStatusColumns,
};
using StatusRow = std::array<std::int32_t, kStatusColumns>;
inline constexpr std::int32_t kCloakedBit = 1, kFrozenBit = 2, kStowedBit = 4;

// Something for clients to draw or play, as the game gives it.
struct EffectRecord {
  struct End {
    UnitId unit = kNoUnit;
    std::optional<Point> place;  // on the wire, none if it is where the unit is

    bool exists() const { return unit != kNoUnit || place; }
    friend bool operator==(const End&, const End&) = default;
  };

  std::uint16_t kind = 0;
  End from, to;
  Tick ticks = 0;
  std::array<std::int32_t, 4> values{};

  friend bool operator==(const EffectRecord&, const EffectRecord&) = default;
};

// The units of a view at one tick, as arrays indexed by slot. The arrays may grow from tick to
// tick, but not shrink.
struct Frame {
  Tick tick = 0;
  std::span<const std::int32_t> x, y;
  std::span<const std::int32_t> height;  // may be empty
  std::span<const PlayerId> player;      // 0 where the view has no unit
  std::span<const std::uint8_t> type;
  std::span<const std::uint16_t> generation;              // below 4096; may be empty
  std::span<const std::span<const std::int32_t>> fields;  // one for each of field_names
  // The last tick in which any field of the slot changed, which spares the encoder comparing them.
  // It may be empty, but then in every frame of the view.
  std::span<const Tick> field_ticks;
  // One for each StatusColumn, and the same shortcut. Either may be empty, in every frame.
  std::span<const std::span<const std::int32_t>> status{};
  std::span<const Tick> status_ticks{};
};

// The highest surface of a 3D level, as a grid of square samples. A flat map has none.
struct HeightMap {
  static constexpr int kStepsInCell = 16;
  static constexpr std::int16_t kNoGround = INT16_MIN;

  Area level;                                                // the cells that have samples
  int samples_per_cell = 0;                                  // along each side
  std::shared_ptr<const std::vector<std::int16_t>> samples;  // row by row, in steps
};

// Totals since the host was created.
struct HostCounters {
  std::uint64_t datagrams_received = 0, bytes_received = 0;
  std::uint64_t datagrams_sent = 0, bytes_sent = 0;
  std::uint64_t datagrams_malformed = 0;  // junk, forged, or from an unknown sender
  std::uint64_t datagrams_throttled = 0;
  std::uint64_t joins_refused = 0;     // before the Joining event
  std::uint64_t orders_throttled = 0;  // rejected without an Ordered event
};

struct PeerStats {
  Address address;
  bool connected = false;
  LinkStats link;
  int budget_bytes_per_second = 0;
  std::uint32_t stale_units = 0;  // units whose update is waiting for bandwidth
};

class Host {
 public:
  // The sink must outlive the host.
  static Result<Host> create(HostSettings settings, DatagramSink& sink);
  Host(Host&&) noexcept;
  Host& operator=(Host&&) noexcept;
  ~Host();

  // `arrived` is when the datagram reached this machine, if that is known. Without it, the time
  // that it waited for a busy host counts as a queue on the link, which lowers the client's send
  // rate.
  void receive(HostTime now, const Address& from, Bytes datagram, std::optional<Time> arrived = {});
  // The same for a browser. It needs HostSettings::sockets.
  void receive(HostTime now, const SocketEvent& event);
  // Times out silent clients. Call it, and flush(), at least ten times a second while anyone is
  // connected.
  void update(HostTime now);
  bool next_event(HostEvent& event);
  // Sends what the calls below have queued.
  void flush(HostTime now);

  // Lets a client of an earlier run join by its ticket, or by a token with its client id, until it
  // is admitted or forgotten. Its orders go on from the record's ledger. False if the record was
  // made under another key.
  bool expect(ReturnId id, const ClientRecord& record);
  void forget(ReturnId id);
  // For a server that is about to be restarted. Sends each client what was queued for it, and
  // disconnects it with no Goodbye, so that it keeps trying. Nobody is answered from then on.
  void suspend();

  // Gives a joiner its seat. A later call changes the seat, which the client learns with the next
  // lobby that it is told. Its Welcome has `tick`, unless it has been shown a view by then.
  void admit(PeerId peer, Seat seat, Tick tick = 0);
  // Refuses a joiner or removes a client, after sending what was queued for it. Without a reason,
  // the client shows describe(cause).
  void dismiss(PeerId peer, Cause cause, std::string_view reason = {});
  // `tick` is the one whose step applies the order.
  void accept(PeerId peer, std::uint64_t order_number, Tick tick);
  void reject(PeerId peer, std::uint64_t order_number, std::string_view reason);
  void notify(PeerId peer, NoticeKind kind, Tick tick, std::span<const UnitId> units);
  // These four are dropped unless the peer is admitted and connected, so tell it the lobby again
  // after Resumed.
  void tell(PeerId peer, const Lobby& lobby);
  void tell(PeerId peer, Tick tick, const Chat& chat);
  void tell(PeerId peer, const Inspection& inspection);
  void refuse(PeerId peer, RequestKind kind, std::string_view reason);
  // Call after show(). Sends nothing if the values are unchanged, so it may be called each tick.
  void tell_fields(PeerId peer, Tick tick, PlayerId player, std::span<const std::int32_t> values);
  // The same for a player's status, which a client takes to be all 0 until it is told.
  void tell_status(PeerId peer, Tick tick, PlayerId player, PlayerStatus status);
  // Sets the answer to status queries. needs_password and needs_token come from the settings.
  void set_summary(ServerSummary summary);
  const ServerSummary& summary() const;

  // Publish its first update before it is shown.
  Result<ViewId> open_view(const MatchInfo& info);
  // Streams the view's map and units to an admitted peer, and keeps them up to date.
  void show(PeerId peer, ViewId view);
  // Takes each update of one ViewEncoder, in order. Flush after each frame: catching clients up on
  // a skipped one costs more.
  void publish(ViewId view, const std::shared_ptr<const ViewUpdate>& update);
  // Tells the view's clients that the match is over. They stay connected until dismissed, and
  // one that reconnects is told again.
  void close_view(ViewId view, std::string_view result = {});

  // False once every client has left or been told to. To shut down, dismiss everyone and keep
  // receiving, updating and flushing until then, which takes at most three seconds.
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
