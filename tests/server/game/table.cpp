#include "tickmarch/tests/server/game/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tickmarch/server/modes/rules/default_rules.h"

namespace tickmarch::server {
namespace {

class Puppet : public game::Mode {
 public:
  explicit Puppet(Table& table) : table_(table) {}

  void start(game::Game& game) override { tick(game); }
  void order(game::Game& game, const game::Order& order) override {
    table_.last_order = order;
    Mode::order(game, order);
  }
  void event(game::Game& /*game*/, const game::Event& event) override {
    table_.events.push_back(event);
  }
  void order_began(game::Game& game, game::UnitId unit, const game::Order& order) override {
    table_.begun.push_back(order);
    table_.begun.back().units = {unit};
    if (table_.on_begun) table_.on_begun(game, unit);
  }
  void tick(game::Game& game) override {
    for (const auto& action : std::exchange(table_.actions, {})) action(game);
  }

 private:
  Table& table_;
};

std::string describe(const TeamView& view) {
  const UnitFrame frame = view.frame();
  std::string line;
  for (std::size_t slot = 0; slot < frame.player.size(); ++slot) {
    if (frame.player[slot] == 0) continue;
    line += fmt::format("[{}.{} p{} t{} {},{}", slot, frame.generation[slot], frame.player[slot],
                        frame.type[slot], frame.x[slot], frame.y[slot]);
    for (const auto& field : frame.fields) line += fmt::format(" {}", field[slot]);
    for (const auto& column : frame.status) line += fmt::format(" {}", column[slot]);
  }
  for (const game::Effect& effect : view.effects()) {
    line += fmt::format("[effect {} {} {} {},{}", effect.kind, effect.source, effect.target,
                        effect.from.at.x, effect.from.at.y);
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
  scenario.mode = {.name = "puppet",
                   .make = [this] { return std::make_unique<Puppet>(*this); },
                   .orders = {"aim"},
                   .notices = {"hurt"},
                   .unit_fields = {{"health"}, {"plan", true}, {"target", false, true}},
                   .player_fields = {"gold"},
                   .effects = {"spark"}};
  scenario.rules = default_rules();
  scenario.fog = fog;
  scenario.setup.map.terrain = maps::Terrain(width, height);
  scenario.setup.teams = std::move(teams);
  scenario.setup.unit_types = {
      {.name = "soldier"},
      {.name = "bird", .movement_class = 3},
      {.name = "house", .size = 4},
      {.name = "gate", .size = 1, .size_y = 4, .gate = true},
      {.name = "giant", .radius = kCell, .speed = 2 * kCell, .sight = 14 * kCell}};
}

Simulation& Table::simulation() {
  if (!simulation_) {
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

int Table::walk(game::UnitId unit) {
  int ticks = 0;
  do {
    step();
  } while (++ticks < 2000 && game().busy(unit));
  return ticks;
}

std::string Table::send(const sim::Order& order) {
  const Result<sim::Order> real = view().translate(order, 1);
  const Result<void> valid = real ? simulation().check(*real) : fail(real.error());
  if (valid) input.orders.push_back(*real);
  told.push_back(valid ? "" : valid.error());
  return told.back();
}

std::vector<game::UnitId> Table::ids_of(sim::PlayerId player) {
  const UnitFrame frame = view().frame();
  std::vector<game::UnitId> ids;
  for (game::UnitId slot = 0; slot < frame.player.size(); ++slot) {
    if (frame.player[slot] == player) ids.push_back(id_of(slot, frame.generation[slot]));
  }
  return ids;
}

}  // namespace tickmarch::server
