#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "tickmarch/net/replication/view_encoder.h"
#include "tickmarch/server/hosting/source/match_source.h"

namespace tickmarch::server {

// Team 0 stands for the view without fog.
using TeamSet = std::set<sim::TeamId>;

// All that clients are to learn of one turn. It points to nothing in the match.
struct Publication {
  // The events of one kind. A client hears of the units that it may order, and of every removal.
  struct Notice {
    net::NoticeKind kind{};
    net::PlayerId player = 0;  // 0 for all who watch the view
    std::vector<net::UnitId> units;
  };
  struct View {
    std::shared_ptr<const net::ViewUpdate> update;
    std::vector<Notice> notices;
  };

  net::Tick tick = 0;
  std::map<sim::TeamId, View> views;                     // those that have changed
  std::vector<std::vector<std::int32_t>> player_fields;  // player 1's first
  std::vector<net::PlayerStatus> player_status;  // likewise; the mode's sides are in neither
  std::vector<net::Chat> chat;                   // that a replay has recorded
};

// Encodes a match's views, inside its turns and on its threads. A view is first encoded when it is
// first watched, so a team of bots costs nothing. While nobody watches it, only its terrain is.
class Publisher {
 public:
  Publisher(net::MatchInfo info, net::Tolerance tolerance,
            std::vector<net::EncodedMessage> height_tiles);

  // Call at the end of every turn.
  Publication publish(MatchSource& source, const TeamSet& watched);

 private:
  struct Stream {
    std::optional<net::ViewEncoder> encoder;
    std::optional<net::Tick> tick;  // of its last frame
  };
  struct Work;

  void begin(Work& work, const TeamFrame& seen, bool has_stepped) const;

  net::MatchInfo info_;
  net::Tolerance tolerance_;
  std::vector<net::EncodedMessage> height_tiles_;
  std::optional<net::Tick> tick_;  // at the last call
  std::map<sim::TeamId, Stream> streams_;
};

}  // namespace tickmarch::server
