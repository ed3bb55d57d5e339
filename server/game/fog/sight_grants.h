// The sight that a mode gives a team beyond that of its own units: another team's, and discs that
// it reveals for a time.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "tickmarch/sim/setup.h"

namespace tickmarch::server {

inline constexpr int kMaxReveals = 256;  // for a team, at once

struct Reveal {
  Cell middle;
  std::int32_t radius = 0;  // in cells
  sim::Tick until = 0;
  std::uint16_t team = 0, detects = 0;

  CellRect cells() const {
    return {{middle.x - radius, middle.y - radius}, {middle.x + radius, middle.y + radius}};
  }
};

// Its sets of teams are as sim::team_bit() has them.
class SightGrants {
 public:
  void share(sim::TeamId from, sim::TeamId to, bool shared) {
    if (from == to) return;
    const auto assign = [shared](std::uint16_t& teams, sim::TeamId team) {
      teams = shared ? teams | sim::team_bit(team) : teams & ~sim::team_bit(team);
    };
    assign(givers_[to - 1], from);
    assign(takers_[from - 1], to);
  }
  // These teams, and all that share their sight with one of them.
  std::uint16_t with_givers(std::uint16_t teams) const { return joined(teams, givers_); }
  // These teams, and all with which one of them shares its sight.
  std::uint16_t with_takers(std::uint16_t teams) const { return joined(teams, takers_); }

  std::vector<Reveal>& reveals() { return reveals_; }
  const std::vector<Reveal>& reveals() const { return reveals_; }

  static void fields(auto& self, auto& archive) {
    archive(self.givers_, self.takers_, self.reveals_);
  }

 private:
  using ByTeam = std::array<std::uint16_t, sim::kMaxPlayers>;  // team 1's first

  static std::uint16_t joined(std::uint16_t teams, const ByTeam& others) {
    for (unsigned rest = teams; rest != 0; rest &= rest - 1)
      teams |= others[std::countr_zero(rest)];
    return teams;
  }

  ByTeam givers_{}, takers_{};
  std::vector<Reveal> reveals_;
};

}  // namespace tickmarch::server
