#include "tickmarch/tests/server/game/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "tickmarch/server/game/scenario/mode_registry.h"

namespace tickmarch::server {
namespace {

Table* making = nullptr;

class Puppet : public game::Mode {
 public:
  void start(game::Game& game) override { tick(game); }
  void order(game::Game& game, const game::Order& order) override {
    table_.last_order = order;
    Mode::order(game, order);
  }
  void event(game::Game& /*game*/, const game::Event& event) override {
    table_.events.push_back(event);
  }
  void tick(game::Game& game) override {
    for (const auto& action : std::exchange(table_.actions, {})) action(game);
  }

 private:
  Table& table_ = *making;
};

std::string describe(const TeamView& view) {
  const net::Frame frame = view.frame();
  std::string line;
  for (std::size_t slot = 0; slot < frame.player.size(); ++slot) {
    if (frame.player[slot] == 0) continue;
    line += fmt::format("[{}.{} p{} t{} {},{}", slot, frame.generation[slot], frame.player[slot],
                        frame.type[slot], frame.x[slot], frame.y[slot]);
    for (const auto& field : frame.fields) line += fmt::format(" {}", field[slot]);
  }
  for (const game::Event& event : view.events()) {
    line += fmt::format("[event {} {}", static_cast<int>(event.kind), event.unit);
  }
  for (const CellRect& cells : view.terrain_changes()) {
    line += fmt::format("[ground {},{} {}", cells.low.x, cells.low.y,
                        fmt::join(view.terrain().cells(), ""));
  }
  return line;
}

}  // namespace

Table::Table(int width, int height, bool fog, std::vector<sim::TeamId> teams) {
  static const Result<void> added =
      add_mode({.name = "puppet",
                .make = [] { return std::make_unique<Puppet>(); },
                .orders = {"aim"},
                .notices = {"hurt"},
                .unit_fields = {{"health"}, {"plan", true}, {"target", false, true}},
                .player_fields = {"gold"}});
  EXPECT_TRUE(added);
  scenario.mode = "puppet";
  scenario.fog = fog;
  scenario.setup.map.terrain = maps::Terrain(width, height);
  scenario.setup.teams = std::move(teams);
  scenario.setup.unit_types = {
      {.name = "soldier"}, {.name = "bird", .movement_class = 3}, {.name = "house", .size = 4}};
}

Simulation& Table::simulation() {
  if (!simulation_) {
    making = this;
    simulation_ = Simulation::create(std::make_shared<Scenario>(scenario)).value();
    view_.emplace(*simulation_, 1);
  }
  return *simulation_;
}

void Table::act(std::function<void(game::Game&)> action) {
  simulation();
  actions.push_back(std::move(action));
  step();
}

game::UnitId Table::spawn(sim::PlayerId player, std::uint8_t type, Place at) {
  game::UnitId unit = game::kNoUnit;
  act([&](game::Game& game) { unit = game.spawn(player, type, at).value(); });
  return unit;
}

void Table::step(int ticks) {
  for (; ticks > 0; --ticks) {
    simulation().step(std::exchange(input, {}));
    view_->update(*simulation_);
    told.push_back(describe(*view_));
  }
}

std::string Table::send(const net::Order& order) {
  const Result<sim::Order> real = view().translate(order, 1);
  const Result<void> valid = real ? simulation().check(*real) : fail(real.error());
  if (valid) input.orders.push_back(*real);
  told.push_back(valid ? "" : valid.error());
  return told.back();
}

std::vector<net::UnitId> Table::ids_of(sim::PlayerId player) {
  const net::Frame frame = view().frame();
  std::vector<net::UnitId> ids;
  for (net::UnitId slot = 0; slot < frame.player.size(); ++slot) {
    if (frame.player[slot] == player)
      ids.push_back(slot | frame.generation[slot] << net::kSlotBits);
  }
  return ids;
}

}  // namespace tickmarch::server
