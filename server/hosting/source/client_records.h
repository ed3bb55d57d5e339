// Keeps a record of each client in the match's host data, and so in its replay and saves. A server
// that resumes the match knows its clients again by them.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "tickmarch/net/host.h"

namespace tickmarch::server {

class Match;

// A player's is its number. Spectators have those above.
using RecordId = std::uint8_t;
inline constexpr int kFirstSpectatorRecord = net::kMaxPlayers + 1, kMaxSpectatorRecords = 239;
static_assert(kFirstSpectatorRecord + kMaxSpectatorRecords - 1 <= UINT8_MAX);

struct RecordedClient {
  net::PeerId peer = 0;  // 0 for a client of an earlier run
  std::string name;
  net::ClientRecord record;
};

using RecordedClients = std::map<RecordId, RecordedClient>;
using RecordChanges = std::map<RecordId, std::optional<RecordedClient>>;

// Leaves out what it cannot read.
RecordedClients recorded_clients(const Match& match);

// It goes with the match from turn to turn, since the ledgers must match its state exactly.
class ClientRecords {
 public:
  // A peer that is known already keeps its ledger.
  void apply(RecordChanges changes);
  // Does nothing unless the peer still has the seat.
  void add_verdict(net::PlayerId player, net::PeerId peer, std::uint64_t order, bool accepted,
                   net::Tick tick);
  // Stores what has changed.
  void write(Match& match);

 private:
  RecordedClients clients_;
  std::set<RecordId> changed_;
};

}  // namespace tickmarch::server
