#include "tickmarch/server/game/rules/rules_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/game/rules/movement.h"
#include "tickmarch/server/game/rules/type_list.h"
#include "tickmarch/server/game/rules/unit_types.h"
#include "tickmarch/server/game/rules/values.h"

namespace tickmarch::server {
namespace {

constexpr int kMaxSupply = 1000;  // of one unit, so that a full match's sum fits a field
constexpr int kMaxRoom = 1000;    // for cargo
constexpr int kMaxUpgrades = 31;  // a player's are the bits of one field
constexpr int kMaxAbilities = 64;
constexpr int kMaxFactions = 32;
constexpr int kMaxStartUnits = sim::kMaxUnits;
constexpr int kMaxStartBuildings = 16;
constexpr Coord kMaxSplash = 8 * kCell;
constexpr Coord kMaxProjectileSpeed = 1000 * kCell;

using Section = TypeList::Section;
using Names = std::vector<std::string_view>;

Names keys_of(std::span<const Json> members) {
  Names keys;
  for (const Json& member : members) keys.push_back(member.key());
  return keys;
}

std::vector<std::uint8_t> indices_in(const Json& table, std::string_view key, const Names& names) {
  std::vector<std::uint8_t> indices;
  for (const Json& name : table.items_of(key, kMaxEntries))
    indices.push_back(static_cast<std::uint8_t>(name.one_of(names)));
  return indices;
}

void read_size(const Json& json, sim::UnitType& type) {
  const auto side = [](const Json& cells) { return cells.integer(1, sim::kMaxStructureSize); };
  if (json.kind() != JsonDocument::Kind::List) {
    type.size = side(json);
    return;
  }
  const std::vector<Json> sides = json.items();
  if (sides.size() != 2) json.refuse(" must be one number, or [x, y]");
  type.size = side(sides[0]);
  if (side(sides[1]) != type.size) type.size_y = side(sides[1]);
}

// Reads every name first, since entries refer to each other in any order.
class RulesReader {
 public:
  game::Rules read(const Json& root) && {
    root.allow_keys({"terrain", "movement_classes", "weapons", "units", "buildings", "mines",
                     "start", "victory", "max_supply", "custom", "movement", "resources",
                     "upgrades", "abilities", "factions"});
    for (const Json& name : root.items_of("resources", kMaxEntries)) read_resource(name);
    const std::vector<Json> terrain = root.members_of("terrain", kMaxEntries);
    for (const Json& kind : terrain) read_terrain(kind);
    for (const Json& kind : terrain) read_crop(kind, keys_of(terrain));
    rules_.movement_classes = sim::default_movement_classes();
    read_movement_classes(root, terrain_, rules_.movement_classes);
    if (root["units"].members(kMaxEntries).empty()) root["units"].refuse(" is empty");
    for (std::size_t section = 0; section < TypeList::kSections.size(); ++section) {
      for (const Json& type : root.members_of(TypeList::kSections[section], kMaxEntries)) {
        read_type(type, static_cast<Section>(section));
      }
    }
    const std::vector<Json> upgrades = root.members_of("upgrades", kMaxUpgrades);
    upgrades_ = keys_of(upgrades);
    for (const Json& upgrade : upgrades) read_upgrade(upgrade);
    for (const Json& ability : root.members_of("abilities", kMaxAbilities)) read_ability(ability);
    for (const Json& weapon : root.members_of("weapons", kMaxEntries)) read_weapon(weapon);
    for (const TypeList::Entry& entry : types_.entries()) {
      game::Traits& traits = rules_.traits.emplace_back(
          entry.section == Section::Mines ? read_mine(entry.json) : read_traits(entry));
      read_custom(entry.json, traits.custom, traits.properties);
    }
    rules_.start_units.resize(rules_.types.size());
    if (const auto start = root.find("start")) read_start(*start);
    for (const Json& faction : root.members_of("factions", kMaxFactions)) {
      faction.allow_keys({"units"});
      rules_.factions.push_back({plain_name(faction, faction.key()), read_start_units(faction)});
    }
    if (const auto victory = root.find("victory")) read_victory(*victory);
    rules_.max_supply = root.find("max_supply") ? amount_in(root, "max_supply") : kMaxAmount;
    read_custom(root, rules_.custom, rules_.properties);
    sim::MovementTuning checked;  // a match reads it again, from the JSON
    read_movement(root, checked);
    rules_.json = root.dump();
    return std::move(rules_);
  }

 private:
  void read_resource(const Json& json) {
    if (json.text() == resources_.front()) return;  // gold is there whether it is listed or not
    if (std::ranges::count(resources_, json.text()) > 0) json.refuse(" is listed twice");
    if (resources_.size() == game::kMaxResources)
      json.refuse(fmt::format(": there are at most {} resources, with gold", game::kMaxResources));
    rules_.resources.push_back(plain_name(json, json.text()));
    resources_.push_back(json.text());
  }

  std::uint8_t resource_in(const Json& table) const {
    const std::optional<Json> name = table.find("resource");
    return static_cast<std::uint8_t>(name ? name->one_of(resources_) : 0);
  }

  // As in Traits::resources.
  std::uint8_t resources_in(const Json& table, std::string_view key) const {
    int bits = 0;
    for (const std::uint8_t resource : indices_in(table, key, resources_)) bits |= 1 << resource;
    if (bits == 0) table[key].refuse(" is empty");
    return static_cast<std::uint8_t>(bits);
  }

  void read_terrain(const Json& json) {
    json.allow_keys({"symbols", "elevation", "harvest"});
    name_of(json);
    const std::string_view symbols = json["symbols"].text();
    for (const char symbol : symbols) {
      if (maps::kGroundSymbols.find(symbol) == std::string_view::npos) {
        json["symbols"].refuse(fmt::format(" may hold only {}", maps::kGroundSymbols));
      }
      for (const auto& [name, taken] : terrain_) {
        if (taken.find(symbol) == std::string_view::npos) continue;
        json["symbols"].refuse(fmt::format(": '{}' is already {}", symbol, maps::quote(name)));
      }
      const auto ground = static_cast<maps::Ground>(symbol);
      rules_.elevations[ground] = rules_.elevations[ground | maps::kBuiltOn] =
          static_cast<std::uint8_t>(amount_in(json, "elevation", 15));
    }
    terrain_.emplace_back(json.key(), symbols);
  }

  void read_crop(const Json& kind, const Names& kinds) {
    const std::optional<Json> json = kind.find("harvest");
    if (!json) return;
    json->allow_keys({"resource", "amount", "leaves"});
    game::Crop crop{std::string(kind["symbols"].text()), resource_in(*json),
                    (*json)["amount"].integer(1, kMaxAmount)};
    if (const auto leaves = json->find("leaves")) {
      const std::string_view symbols = terrain_[leaves->one_of(kinds)].second;
      if (symbols.empty()) leaves->refuse(" has no symbols");
      crop.leaves = static_cast<maps::Ground>(symbols.front());
    }
    if (crop.symbols.find(static_cast<char>(crop.leaves)) != std::string::npos)
      json->refuse(" must leave another kind of terrain");
    rules_.crops.push_back(std::move(crop));
  }

  void read_type(const Json& json, Section section) {
    if (section == Section::Units) {
      json.allow_keys({"radius",    "speed",   "class",       "mass",    "acceleration",
                       "turn_rate", "sight",   "health",      "armour",  "weapon",
                       "tags",      "cost",    "time",        "supply",  "needs",
                       "builds",    "carries", "gather_time", "custom",  "gathers",
                       "holds",     "bulk",    "cloaked",     "detects", "abilities"});
    } else if (section == Section::Buildings) {
      json.allow_keys({"size", "class", "sight", "health", "armour", "weapon", "tags", "cost",
                       "time", "houses", "needs", "trains", "depot", "custom", "researches",
                       "holds", "detects", "gate"});
    } else {
      json.allow_keys({"size", "class", "gold", "diggers", "custom", "resource", "amount"});
    }
    if (rules_.type_named(json.key())) json.refuse(": another type has this name");
    if (rules_.types.size() == sim::kMaxUnitTypes) {
      json.refuse(fmt::format(": there are at most {} types in all", sim::kMaxUnitTypes));
    }
    sim::UnitType& type = rules_.types.emplace_back(read_unit_type(json, rules_.movement_classes));
    if (section != Section::Units) read_size(json["size"], type);
    type.gate = flag_in(json, "gate");
    const sim::Setup so_far{.movement_classes = rules_.movement_classes,
                            .unit_types = rules_.types};
    if (sim::profiles_of(so_far).size() > sim::kMaxProfiles) {
      json.refuse(fmt::format(": there are at most {} distinct pairs of class and radius",
                              sim::kMaxProfiles));
    }
    types_.add(json, section);
  }

  // Of a type or an upgrade.
  void read_needs(const Json& json, auto& product) const {
    Names names = types_.names_in(Section::Buildings);
    const std::size_t buildings = names.size();
    names.insert(names.end(), upgrades_.begin(), upgrades_.end());
    for (const Json& name : json.items_of("needs", kMaxEntries)) {
      if (const std::size_t index = name.one_of(names); index < buildings) {
        product.needs.push_back(types_.number_of(names[index]));
      } else {
        product.needs_upgrades.push_back(static_cast<std::uint8_t>(index - buildings));
      }
    }
  }

  void read_upgrade(const Json& json) {
    json.allow_keys(
        {"cost", "time", "needs", "improves", "damage", "armour", "speed", "sight", "becomes"});
    if (rules_.type_named(json.key())) json.refuse(": a type has this name");
    // Each has a byte in a building's queue.
    if (rules_.types.size() + rules_.upgrades.size() == sim::kMaxUnitTypes)
      json.refuse(fmt::format(": there are at most {} types and upgrades", sim::kMaxUnitTypes));
    game::Upgrade upgrade{.name = name_of(json),
                          .price = price_in(json, resources_),
                          .time_ms = json.find("time") ? read_milliseconds(json["time"]) : 0,
                          .types = types_.labelled_in(json, "improves"),
                          .damage = amount_in(json, "damage"),
                          .armour = amount_in(json, "armour"),
                          .speed = length_in(json, "speed", sim::kMaxSpeed),
                          .sight = length_in(json, "sight", sim::kMaxSight)};
    read_needs(json, upgrade);
    if (upgrade.types.empty() &&
        upgrade.damage + upgrade.armour + upgrade.speed + upgrade.sight > 0)
      json.refuse(" must say what it \"improves\"");
    // Units come first, so their indices here are their numbers.
    const Names units = types_.names_in(Section::Units);
    for (const Json& change : json.members_of("becomes", kMaxEntries)) {
      upgrade.becomes.push_back(
          {index_of_key(change, units, "a unit"), static_cast<std::uint8_t>(change.one_of(units))});
    }
    rules_.upgrades.push_back(std::move(upgrade));
  }

  void read_ability(const Json& json) {
    constexpr std::array<std::string_view, 4> kAims = {"nothing", "place", "enemy", "friend"};
    json.allow_keys({"aim", "range", "cooldown", "cost"});
    rules_.abilities.push_back(
        {.name = plain_name(json, json.key()),
         .aim = static_cast<game::Ability::Aim>(json.find("aim") ? json["aim"].one_of(kAims) : 0),
         .range = length_in(json, "range", sim::kMaxSight),
         .cooldown_ms = json.find("cooldown") ? read_milliseconds(json["cooldown"]) : 0,
         .price = price_in(json, resources_)});
    abilities_.push_back(json.key());
  }

  void read_weapon(const Json& json) {
    json.allow_keys({"damage", "range", "min_range", "cooldown", "projectile_speed", "splash",
                     "hits_ground", "hits_air", "bonus"});
    game::Weapon weapon{
        .name = name_of(json),
        .damage = std::vector(rules_.types.size(), json["damage"].integer(1, kMaxAmount)),
        .range = read_length(json["range"], sim::kMinRadius, sim::kMaxSight),
        .min_range = length_in(json, "min_range", sim::kMaxSight),
        .cooldown_ms = read_milliseconds(json["cooldown"]),
        .projectile_speed = length_in(json, "projectile_speed", kMaxProjectileSpeed),
        .splash = length_in(json, "splash", kMaxSplash)};
    if (weapon.min_range >= weapon.range) json["min_range"].refuse(" must be less than the range");
    for (const Json& bonus : json.members_of("bonus", kMaxEntries)) {
      for (const std::uint8_t type : types_.labelled(bonus, bonus.key())) {
        weapon.damage[type] =
            std::min(weapon.damage[type] + bonus.integer(0, kMaxAmount), kMaxAmount);
      }
    }
    const bool hits_ground = flag_in(json, "hits_ground", true);
    const bool hits_air = flag_in(json, "hits_air");
    if (!hits_ground && !hits_air) json["hits_ground"].refuse(" and hits_air are both false");
    for (std::size_t i = 0; i < rules_.types.size(); ++i) {
      const bool flies = rules_.movement_classes[rules_.types[i].movement_class].flies;
      const bool hits = flies ? hits_air : hits_ground;
      if (!hits || types_.entries()[i].section == Section::Mines) weapon.damage[i] = 0;
    }
    weapons_.push_back(json.key());
    rules_.weapons.push_back(std::move(weapon));
  }

  game::Traits read_mine(const Json& json) const {
    const bool is_named = json.find("resource") || json.find("amount");
    if (is_named && json.find("gold"))
      json["gold"].refuse(" cannot stand beside \"resource\" or \"amount\"");
    return {.gold = json[is_named ? "amount" : "gold"].integer(1, kMaxAmount),
            .diggers = json["diggers"].integer(1, kMaxEntries),
            .resource = resource_in(json)};
  }

  game::Traits read_traits(const TypeList::Entry& entry) const {
    const Json& json = entry.json;
    const game::Price price = price_in(json, resources_);
    game::Traits traits{.health = json["health"].integer(1, kMaxAmount),
                        .armour = amount_in(json, "armour"),
                        .cost = price[0],
                        .time_ms = json.find("time") ? read_milliseconds(json["time"]) : 0,
                        .supply = amount_in(json, "supply", kMaxSupply),
                        .houses = amount_in(json, "houses", kMaxSupply),
                        .makes = entry.section == Section::Units
                                     ? types_.named_in(json, "builds", Section::Buildings)
                                     : types_.named_in(json, "trains", Section::Units),
                        .price = price,
                        .researches = indices_in(json, "researches", upgrades_),
                        .abilities = indices_in(json, "abilities", abilities_),
                        .holds = amount_in(json, "holds", kMaxRoom),
                        .bulk = json.find("bulk") ? amount_in(json, "bulk", kMaxRoom) : 1,
                        .cloaked = flag_in(json, "cloaked"),
                        .detects = length_in(json, "detects", sim::kMaxSight)};
    read_needs(json, traits);
    if (traits.holds > 0) traits.bulk = 0;
    if (const auto weapon = json.find("weapon"))
      traits.weapon = static_cast<std::uint8_t>(weapon->one_of(weapons_));
    read_gathering(json, traits);
    return traits;
  }

  void read_gathering(const Json& json, game::Traits& traits) const {
    if (amount_in(json, "carries") > 0 || json.find("gather_time") || json.find("gathers")) {
      traits.carries = json["carries"].integer(1, kMaxAmount);
      traits.gather_ms = read_milliseconds(json["gather_time"]);
    }
    if (json.find("gathers")) traits.resources = resources_in(json, "gathers");
    const bool is_listed = json.find("depot") && json["depot"].kind() == JsonDocument::Kind::List;
    traits.depot = is_listed || flag_in(json, "depot");
    if (is_listed) traits.resources = resources_in(json, "depot");
  }

  std::vector<std::int32_t> read_start_units(const Json& table) const {
    std::vector<std::int32_t> counts(rules_.types.size());
    for (const Json& count : table.members_of("units", kMaxEntries)) {
      const std::vector<std::uint8_t> types = types_.labelled(count, count.key());
      const TypeList::Entry& entry = types_.entries()[types[0]];
      if (types.size() > 1 || entry.json.key() != count.key() || entry.section == Section::Mines) {
        count.refuse(" must name one unit or building");
      }
      const int most = entry.section == Section::Units ? kMaxStartUnits : kMaxStartBuildings;
      counts[types[0]] = count.integer(0, most);
    }
    return counts;
  }

  void read_start(const Json& json) {
    json.allow_keys({"gold", "units", "resources"});
    if (json.find("resources"))
      rules_.start_resources = read_amounts(json["resources"], resources_);
    if (json.find("gold")) rules_.start_resources[0] = amount_in(json, "gold");
    rules_.start_gold = rules_.start_resources[0];
    rules_.start_units = read_start_units(json);
  }

  void read_victory(const Json& json) {
    json.allow_keys({"destroy", "time_limit", "score_decides"});
    for (const std::uint8_t type : types_.labelled_in(json, "destroy"))
      rules_.traits[type].vital = true;
    rules_.time_limit_s = amount_in(json, "time_limit");
    rules_.score_decides = flag_in(json, "score_decides");
  }

  game::Rules rules_;
  TerrainNames terrain_;
  TypeList types_;
  Names resources_{"gold"}, upgrades_, abilities_, weapons_;
};

}  // namespace

game::Rules read_rules(const Json& root) { return RulesReader().read(root); }

}  // namespace tickmarch::server
