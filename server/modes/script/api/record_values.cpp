// Orders, effects, goals, events, hits and outcomes, as tables. See values.h and records.cpp.
#include <fmt/core.h>

#include "tickmarch/server/game/scenario/scenario.h"
#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/modes/script/api/values.h"

namespace tickmarch::script {
namespace {

constexpr std::size_t kMaxOutcomeBytes = 64;

struct EffectKind {
  std::uint16_t value = 0;
};

void read(const Context& context, int at, EffectKind& out) {
  const std::vector<std::string>& effects = context.game().info().effects;
  const std::vector<std::string_view> names(effects.begin(), effects.end());
  out.value = game::own_effect(static_cast<int>(read_name(context, at, names)));
}

std::vector<std::uint8_t> data_of(const RecordReader& table) {
  std::vector<std::uint8_t> data;
  for (const int byte : table.find<std::vector<int>>("data").value_or(std::vector<int>())) {
    if (byte < 0 || byte > UINT8_MAX || data.size() == server::kMaxOrderDataBytes) {
      throw BadValue(
          fmt::format(".data must be up to {} numbers from 0 to 255", server::kMaxOrderDataBytes));
    }
    data.push_back(static_cast<std::uint8_t>(byte));
  }
  const auto set_first = [&](auto number) {
    data.resize(std::max<std::size_t>(data.size(), 1));
    data[0] = static_cast<std::uint8_t>(number);
  };
  if (const auto type = table.find<Type>("type")) set_first(type->value);
  if (const auto upgrade = table.find<Upgrade>("upgrade")) set_first(upgrade->value);
  return data;
}

std::string_view name_of(const game::Game& game, game::OrderKind kind) {
  const auto index = static_cast<std::size_t>(kind);
  if (index < server::kOrderNames.size()) return server::kOrderNames[index];
  return game.info().orders.at(index - static_cast<std::size_t>(game::own_order(0)));
}

bool needs_a_place(game::OrderKind kind) {
  using enum game::OrderKind;
  return kind == Move || kind == Patrol || kind == Formation;
}

}  // namespace

void read(const Context& context, int at, game::Order& out) {
  const RecordReader table(context, at, record_named("Order"));
  const game::Game& game = context.game();
  out.kind = table.get<Kind>("kind");
  out.units = table.find<Units>("units").value_or(Units()).value;
  context.charge(20 * std::ssize(out.units));
  if (const auto player = table.find<Player>("player")) {
    out.player = *player;
  } else if (!out.units.empty() && game.alive(out.units.front())) {
    out.player = game.owner_of(out.units.front());
  }
  out.to =
      needs_a_place(out.kind) ? table.get<Where>("to") : table.find<Where>("to").value_or(Where());
  out.target = table.find<Unit>("target").value_or(Unit{game::kNoUnit});
  out.facing = table.find<Vector>("facing").value_or(Vector());
  out.queued = table.find<bool>("queued").value_or(false);
  out.data = data_of(table);
}

void read(const Context& context, int at, game::Effect& out) {
  const RecordReader table(context, at, record_named("Effect"));
  out.kind = table.get<EffectKind>("kind").value;
  out.from = table.get<Where>("from");
  if (table.type_of("from") == LUA_TNUMBER) out.source = table.get<Unit>("from");
  if (const auto to = table.find<Where>("to")) out.to = to->value;
  if (table.type_of("to") == LUA_TNUMBER) out.target = table.get<Unit>("to");
  out.ticks = table.find<Seconds>("seconds").value_or(Seconds());
  if (const auto values = table.find<std::vector<Amount>>("values")) {
    if (values->size() > out.values.size()) throw BadValue(".values holds at most four numbers");
    std::ranges::transform(*values, out.values.begin(), &Amount::value);
  }
  out.audience = table.find<TeamSet>("audience").value_or(TeamSet{game::kAllTeams});
  out.through_fog = table.find<bool>("through_fog").value_or(false);
}

void read(const Context& context, int at, game::Goal& out) {
  const RecordReader table(context, at, record_named("Goal"));
  const Place place = table.get<Where>("at");
  out = {place.at, table.find<Where>("to").value_or(Where{place}).value.at, place.height,
         table.find<Distance>("min_distance").value_or(Distance()),
         table.find<Distance>("max_distance").value_or(Distance())};
}

void read(const Context& context, int at, game::Outcome& out) {
  const RecordReader table(context, at, record_named("Outcome"));
  out.reason = table.get<std::string>("reason");
  if (out.reason.empty() || out.reason.size() > kMaxOutcomeBytes ||
      server::printable(out.reason) != out.reason) {
    throw BadValue(fmt::format(".reason must be a line of 1 to {} bytes", kMaxOutcomeBytes));
  }
  for (const Player winner :
       table.find<std::vector<Player>>("winners").value_or(std::vector<Player>())) {
    if (winner.value > context.game().player_count()) {
      throw BadValue(fmt::format(".winners has player {}, which has no seat", winner.value));
    }
    if (std::ranges::count(out.winners, winner.value) == 0) out.winners.push_back(winner);
  }
}

void push(const Context& context, const game::Order& order) {
  const game::Game& game = context.game();
  lua_createtable(context.lua, 0, 8);
  set_member(context, "kind", name_of(game, order.kind));
  set_member(context, "units", std::span(order.units));
  set_member(context, "player", int{order.player});
  set_member(context, "to", order.to);
  // The engine's other kinds have no target, whatever the member holds.
  if (order.kind == game::OrderKind::Follow || order.kind >= game::own_order(0)) {
    set_member(context, "target", unit_or_nil(order.target));
  }
  set_member(context, "facing", Vector{order.facing});
  set_member(context, "queued", order.queued);
  set_member(context, "data", std::vector<int>(order.data.begin(), order.data.end()));
  if (order.data.empty()) return;
  if (context.skirmish != nullptr && order.kind == skirmish::kResearch) {
    const std::vector<game::Upgrade>& upgrades = game.rules().upgrades;
    if (order.data[0] < upgrades.size())
      set_member(context, "upgrade", upgrades[order.data[0]].name);
  } else if (order.data[0] < game.types().size()) {
    set_member(context, "type", Type{order.data[0]});
  }
}

void push(const Context& context, const game::Event& event) {
  lua_createtable(context.lua, 0, 3);
  set_member(context, "kind", server::kEventNames.at(static_cast<std::size_t>(event.kind)));
  set_member(context, "unit", Unit{event.unit});
  set_member(context, "player", int{event.player});
}

void push(const Context& context, const game::Outcome& outcome) {
  lua_createtable(context.lua, 0, 2);
  set_member(context, "reason", outcome.reason);
  set_member(context, "winners", std::vector<int>(outcome.winners.begin(), outcome.winners.end()));
}

void push(const Context& context, const game::NearestGoal& way) {
  constexpr std::array<std::string_view, 3> kStatuses = {"found", "unreachable", "unknown"};
  lua_createtable(context.lua, 0, 4);
  set_member(context, "status", kStatuses.at(static_cast<std::size_t>(way.status)));
  set_member(context, "index", static_cast<int>(way.index + 1));
  set_member(context, "place", way.place);
  set_member(context, "cost", static_cast<double>(way.cost) / kCell);
}

void push(const Context& context, const skirmish::Hit& hit) {
  lua_createtable(context.lua, 0, 5);
  set_member(context, "victim", Unit{hit.victim});
  set_member(context, "damage", hit.damage);
  set_member(context, "attacker", unit_or_nil(hit.attacker));
  if (hit.player != 0) set_member(context, "player", int{hit.player});
  if (hit.weapon)
    set_member(context, "weapon", context.game().rules().weapons.at(*hit.weapon).name);
}

}  // namespace tickmarch::script
