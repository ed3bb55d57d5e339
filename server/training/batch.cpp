#include "tickmarch/server/training/batch.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/rules.h"

namespace tickmarch::training {
namespace {

constexpr std::uint32_t kRowsIfUnitsAppear = 256;

Result<void> check_settings(const Settings& settings, const game::Game& game) {
  const auto across = static_cast<std::uint32_t>(game.terrain().width());
  const auto down = static_cast<std::uint32_t>(game.terrain().height());
  struct Range {
    const char* name;
    double value, low, high;
  };
  // Braces would refuse to widen the integers.
  const auto range = [](const char* name, double value, double low, double high) {
    return Range{name, value, low, high};
  };
  std::vector<Range> ranges = {
      range("ticks_per_step", settings.ticks_per_step, 1, kMaxTicksPerStep),
      range("max_units", std::max(1U, settings.max_units), 1, sim::kMaxUnits),
      range("max_others", std::max(1U, settings.max_others), 1, sim::kMaxUnits),
      range("the grid's width", std::max(1U, settings.grid_width), 1,
            std::min(across, kMaxGridSide)),
      range("the grid's height", std::max(1U, settings.grid_height), 1,
            std::min(down, kMaxGridSide)),
      range("stride", settings.stride, 0.25, maps::kMaxMapSide),
      range("num_envs", settings.episodes, 1, kMaxEpisodes),
      range("threads", settings.threads, 1, kMaxThreads)};
  for (const std::uint32_t player : settings.players) {
    ranges.push_back(range("a player", player, 1, game.player_count()));
    if (std::ranges::count(settings.players, player) > 1)
      return fail(fmt::format("player {} is listed twice", player));
  }
  for (const auto& [name, value, low, high] : ranges) {
    if (!(value >= low && value <= high))
      return fail(fmt::format("{} must be from {} to {}, not {}", name, low, high, value));
  }
  return {};
}

// Enough for the units that the match starts with, and room for more if any can appear.
void choose_rows(const game::Game& game, Design& design) {
  std::array<std::uint32_t, 256> owned{};
  bool can_grow = !game.info().script.empty();
  for (const game::UnitId unit : game.units()) {
    ++owned[game.owner_of(unit)];
    can_grow = can_grow || (!game.info().movement_only &&
                            !game.rules().traits[game.type_of(unit)].makes.empty());
  }
  std::uint32_t own = can_grow ? kRowsIfUnitsAppear : 1, others = own;
  for (const sim::PlayerId player : design.players) {
    own = std::max(own, owned[player]);
    others = std::max(others, static_cast<std::uint32_t>(game.units().size()) - owned[player]);
  }
  if (design.max_units == 0) design.max_units = own;
  if (design.max_others == 0) design.max_others = others;
}

std::string json_list(const auto& list, auto name_of) {
  std::vector<std::string> texts;
  texts.reserve(list.size());
  for (const auto& each : list) texts.push_back(server::json_text(std::invoke(name_of, each)));
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::string describe(const Design& design, const game::Game& game) {
  return fmt::format(
      R"({{"players": [{}], "max_units": {}, "max_others": {}, "map_size": [{}, {}], )"
      R"("actions": {}, "unit_types": {}, "unit_columns": {}, "player_columns": {}, )"
      R"("grid_planes": {}}})",
      fmt::join(design.players, ", "), design.max_units, design.max_others, game.terrain().width(),
      game.terrain().height(), json_list(design.actions.actions(), &Action::name),
      json_list(game.types(), &sim::UnitType::name),
      json_list(unit_columns(game.info()), std::identity()),
      json_list(player_columns(game.info()), std::identity()),
      json_list(Grid::kPlanes, std::identity()));
}

}  // namespace

Batch::Batch(std::shared_ptr<const Design> design, Sizes sizes, std::size_t episodes, int threads)
    : design_(std::move(design)),
      sizes_(sizes),
      episodes_(episodes),
      failures_(episodes),
      threads_(threads),
      pool_(threads) {}

Result<std::unique_ptr<Batch>> Batch::create(server::PreparedScenario plan,
                                             const Settings& settings) {
  const Result<server::LocalMatch> sample = server::LocalMatch::create(plan, 1);
  if (!sample) return fail(sample.error());
  const server::Simulation& simulation = sample->match().simulation();
  const game::Game& game = simulation.game();
  if (Result<void> valid = check_settings(settings, game); !valid) return fail(valid.error());

  Design design{.plan = std::move(plan),
                .players = {settings.players.begin(), settings.players.end()},
                .bots = settings.bots,
                .ticks_per_step = settings.ticks_per_step,
                .max_steps = settings.max_steps,
                .max_units = settings.max_units,
                .max_others = settings.max_others,
                .grid_width = static_cast<int>(settings.grid_width),
                .grid_height = static_cast<int>(settings.grid_height),
                .stride = static_cast<Coord>(std::lround(settings.stride * kCell))};
  for (sim::PlayerId player = 1; settings.players.empty() && player <= game.player_count();
       ++player)
    design.players.push_back(player);
  choose_rows(game, design);
  Result<ActionTable> actions =
      ActionTable::create(simulation, settings.actions.value_or(default_action_names(simulation)),
                          design.max_units + design.max_others);
  if (!actions) return fail(actions.error());
  design.actions = std::move(*actions);

  const Sizes sizes{unit_columns(game.info()).size(), player_columns(game.info()).size(),
                    Grid::kPlanes.size() * settings.grid_width * settings.grid_height};
  const std::uint64_t floats =
      std::uint64_t{design.max_units + design.max_others} * sizes.unit_columns + sizes.player +
      sizes.grid;
  const std::uint64_t row_bytes = design.actions.actions().size() + sizeof(std::int64_t);
  const std::uint64_t bytes = (floats * sizeof(float) + design.max_units * row_bytes) *
                              design.players.size() * settings.episodes;
  if (bytes > kMaxArrayBytes) {
    return fail(fmt::format("a step's arrays would take {} MiB, and the limit is {}", bytes >> 20,
                            kMaxArrayBytes >> 20));
  }
  const auto threads = static_cast<int>(std::min(settings.threads, settings.episodes));
  std::unique_ptr<Batch> batch(
      new Batch(std::make_shared<Design>(std::move(design)), sizes, settings.episodes, threads));
  batch->description_ = describe(*batch->design_, game);
  return batch;
}

std::unique_ptr<Batch> Batch::clone() const {
  std::unique_ptr<Batch> copy(new Batch(design_, sizes_, episodes_.size(), threads_));
  copy->description_ = description_;
  copy->pool_.run(static_cast<std::uint32_t>(episodes_.size()), [&](std::uint32_t index) {
    if (episodes_[index] && !episodes_[index]->has_failed())
      copy->episodes_[index] = std::make_unique<Episode>(*episodes_[index]);
  });
  return copy;
}

std::span<const std::int64_t> Batch::actions_of(const Buffers& buffers, std::size_t episode) const {
  const std::size_t count = design_->players.size() * design_->max_units;
  return {buffers.actions + episode * count, count};
}

Result<void> Batch::check(const Buffers& buffers, std::size_t episode) const {
  if (buffers.commands[episode] != Command::Step) return {};
  if (!episodes_[episode] || episodes_[episode]->has_failed()) return fail("call reset() first");
  if (episodes_[episode]->is_over()) return fail("the episode is over; call reset()");
  const std::size_t count = design_->actions.actions().size();
  for (const std::int64_t action : actions_of(buffers, episode)) {
    if (static_cast<std::uint64_t>(action) >= count)
      return fail(fmt::format("an action must be from 0 to {}, not {}", count - 1, action));
  }
  return {};
}

void Batch::run_one(const Buffers& buffers, std::size_t episode) {
  std::unique_ptr<Episode>& played = episodes_[episode];
  if (buffers.commands[episode] == Command::Skip) return;
  if (buffers.commands[episode] == Command::Step) {
    played->step(actions_of(buffers, episode));
  } else {
    played.reset();  // first, so that the new one can have its memory
    played = std::make_unique<Episode>(design_, buffers.seeds[episode]);
  }
  const Design& design = *design_;
  const Outputs& all = buffers.outputs;
  for (std::size_t agent = 0; agent < design.players.size(); ++agent) {
    const std::size_t block = episode * design.players.size() + agent;
    played->write(agent, {all.units + block * design.max_units * sizes_.unit_columns,
                          all.others + block * design.max_others * sizes_.unit_columns,
                          all.player + block * sizes_.player, all.grid + block * sizes_.grid,
                          all.mask + block * design.max_units * design.actions.actions().size(),
                          all.report + block});
  }
}

Result<void> Batch::run(const Buffers& buffers) {
  const auto in_episode = [&](std::size_t episode, const std::string& error) {
    return fail(episodes_.size() == 1 ? error : fmt::format("environment {}: {}", episode, error));
  };
  for (std::size_t episode = 0; episode < episodes_.size(); ++episode) {
    if (Result<void> valid = check(buffers, episode); !valid)
      return in_episode(episode, valid.error());
  }
  pool_.run(static_cast<std::uint32_t>(episodes_.size()), [&](std::uint32_t episode) {
    failures_[episode].clear();
    try {
      run_one(buffers, episode);
    } catch (const std::exception& error) {
      if (episodes_[episode]) episodes_[episode]->note_failure();
      failures_[episode] = error.what();
    }
  });
  const auto failed = std::ranges::find_if_not(failures_, &std::string::empty);
  if (failed != failures_.end()) return in_episode(failed - failures_.begin(), *failed);
  return {};
}

Result<void> Batch::save_replay(std::uint32_t episode, const std::filesystem::path& file) const {
  if (episode >= episodes_.size())
    return fail(fmt::format("the index must be from 0 to {}", episodes_.size() - 1));
  if (!episodes_[episode]) return fail("call reset() first");
  return episodes_[episode]->save_replay(file);
}

}  // namespace tickmarch::training
