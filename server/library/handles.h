// What is behind the handles of match_c.h. Each owns all that the pointers returned to C point to.
#pragma once

#include "tickmarch/server/library/local_match.h"

struct TickmarchPlan {
  tickmarch::server::PreparedScenario prepared;
};

struct TickmarchLocalMatch {
  // For each team, and 0 for all.
  template <class Value>
  using ByTeam = std::array<Value, tickmarch::sim::kMaxPlayers + 1>;

  // What a view has gathered over the ticks of the last step.
  struct News {
    std::vector<TickmarchNotice> notices;
    bool terrain_changed = false;
  };
  struct View {
    TickmarchView flat{};
    std::vector<const std::int32_t*> fields, status;
    std::vector<std::uint8_t> visible;
  };
  // All that never changes, made at the first call that asks for some of it.
  struct Description {
    tickmarch::net::MatchInfo info;
    std::vector<std::uint8_t> terrain;
    std::vector<TickmarchPoint> starts;
    std::vector<TickmarchUnitType> unit_types;
    TickmarchMatch flat{};
  };
  struct Player {
    TickmarchMatchPlayer flat{};
    std::string name;
  };

  void forget_last_step() {
    verdicts.clear();
    for (News& each : news) {
      each.notices.clear();
      each.terrain_changed = false;
    }
  }

  // Shared with any client that plays in it.
  std::shared_ptr<tickmarch::server::LocalMatch> local;
  std::weak_ptr<void> server;  // of offline_c.h; while it lasts, only it may change the match
  std::vector<tickmarch::Result<void>> verdicts;
  std::vector<std::uint8_t> accepted;
  TickmarchMatchStatus status{};
  ByTeam<News> news;  // without fog, only the first is used
  ByTeam<View> views;
  std::array<Player, tickmarch::sim::kMaxPlayers> players;
  std::unique_ptr<Description> description;
};

struct TickmarchSave {
  std::optional<tickmarch::server::SavedMatch> match;  // until it is encoded
  tickmarch::server::BotSeats bots;                    // their memory is encoded with the rest
  tickmarch::Result<tickmarch::server::Buffer> bytes = tickmarch::fail("it could not be encoded");
};
