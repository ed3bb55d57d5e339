#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "tickmarch/server/game/match/match.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::server {

// Every kind of order and edit, over more than one full frame.
std::shared_ptr<const Scenario> golden_scenario();

struct Disk {
  std::atomic<bool> full = false, stuck = false;
  std::atomic<std::size_t> size = 0;
  std::string bytes;  // only once the writer has ended

  // It takes a few bytes at a time.
  static std::unique_ptr<Sink> sink(std::shared_ptr<Disk> disk);
};

// All that a viewer is shown at one tick.
struct Moment {
  std::vector<Place> places;             // of the living
  std::vector<std::vector<int>> others;  // a row for each of those, each event, effect and player
  maps::Terrain ground;

  template <class Source>
  static Moment of(const Source& source) {
    Moment moment{.ground = source.ground()};
    moment.add(source.units(), source.events(), source.effects());
    for (sim::PlayerId player = 1; player <= 2; ++player) {
      const auto fields = source.player_fields(player);
      moment.others.emplace_back(fields.begin(), fields.end());
      const auto status = source.player_status(player);
      moment.others.back().insert(moment.others.back().end(), status.begin(), status.end());
    }
    return moment;
  }
  void add(const UnitTable& units, std::span<const game::Event> events,
           std::span<const ShownEffect> effects);
};

struct Recording {
  std::string bytes;
  std::vector<Moment> moments;  // by tick
  std::uint64_t hash = 0;
};

// Notes are made when their tick has come.
Recording record(const std::shared_ptr<const Scenario>& scenario, const std::vector<Note>& notes);
const Recording& golden_recording();

// The file with each chunk passed through `change`, and good checksums.
std::string rewritten(const std::string& bytes,
                      const std::function<void(ChunkLabel&, Buffer&)>& change);

Result<Replay> open_bytes(const std::string& bytes);

}  // namespace tickmarch::server
