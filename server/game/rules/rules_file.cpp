#include "tickmarch/server/game/rules/rules_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "tickmarch/maps/formats/suggest.h"
#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/game/rules/movement.h"
#include "tickmarch/server/game/rules/unit_types.h"

namespace tickmarch::server {
namespace {

constexpr int kMaxAmount = 1'000'000;
constexpr int kMaxSupply = 1000;  // of one unit, so that a full match's sum fits a field
constexpr int kMaxEntries = 255;
constexpr int kMaxTags = 16;
constexpr int kMaxStartUnits = sim::kMaxUnits;
constexpr int kMaxStartBuildings = 16;
constexpr Coord kMaxSplash = 8 * kCell;
constexpr Coord kMaxProjectileSpeed = 1000 * kCell;

enum class Section : std::uint8_t { Units, Buildings, Mines };
constexpr std::array<std::string_view, 3> kSections = {"units", "buildings", "mines"};

int amount(const Json& table, std::string_view key, int most = kMaxAmount) {
  return table.find(key) ? table[key].integer(0, most) : 0;
}

bool flag(const Json& table, std::string_view key, bool otherwise) {
  return table.find(key) ? table[key].boolean() : otherwise;
}

Coord length(const Json& table, std::string_view key, Coord most) {
  return table.find(key) ? read_length(table[key], 0, most) : 0;
}

int milliseconds(const Json& seconds) {
  return static_cast<int>(std::lround(seconds.number(0.01, 3600) * 1000));
}

game::Custom read_custom(const Json& table) {
  using Limits = std::numeric_limits<std::int32_t>;
  game::Custom custom;
  for (const Json& entry : table.members_of("custom", kMaxEntries)) {
    custom[name_of(entry)] = entry.integer(Limits::min(), Limits::max());
  }
  return custom;
}

// Reads the types first, since weapons and traits refer to them by name or by tag.
class RulesReader {
 public:
  game::Rules read(const Json& root) && {
    root.allow_keys({"terrain", "movement_classes", "weapons", "units", "buildings", "mines",
                     "start", "victory", "max_supply", "custom", "movement"});
    for (const Json& kind : root.members_of("terrain", kMaxEntries)) read_terrain(kind);
    rules_.movement_classes = sim::default_movement_classes();
    read_movement_classes(root, terrain_, rules_.movement_classes);
    if (root["units"].members(kMaxEntries).empty()) root["units"].refuse(" is empty");
    for (std::size_t section = 0; section < kSections.size(); ++section) {
      for (const Json& type : root.members_of(kSections[section], kMaxEntries)) {
        read_type(type, static_cast<Section>(section));
      }
    }
    for (const Json& weapon : root.members_of("weapons", kMaxEntries)) read_weapon(weapon);
    for (const Entry& entry : entries_) rules_.traits.push_back(read_traits(entry));
    rules_.start_units.resize(entries_.size());
    if (const auto start = root.find("start")) read_start(*start);
    if (const auto victory = root.find("victory")) read_victory(*victory);
    rules_.max_supply = root.find("max_supply") ? amount(root, "max_supply") : kMaxAmount;
    rules_.custom = read_custom(root);
    sim::MovementTuning checked;  // a match reads it again, from the JSON
    read_movement(root, checked);
    rules_.json = root.dump();
    return std::move(rules_);
  }

 private:
  struct Entry {
    Json json;
    Section section;
    std::vector<std::string_view> labels;  // its name and its tags
  };

  void read_terrain(const Json& json) {
    json.allow_keys({"symbols", "elevation"});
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
          static_cast<std::uint8_t>(amount(json, "elevation", 15));
    }
    terrain_.emplace_back(json.key(), symbols);
  }

  void read_type(const Json& json, Section section) {
    if (section == Section::Units) {
      json.allow_keys({"radius", "speed", "class", "mass", "acceleration", "turn_rate", "sight",
                       "health", "armour", "weapon", "tags", "cost", "time", "supply", "needs",
                       "builds", "carries", "gather_time", "custom"});
    } else if (section == Section::Buildings) {
      json.allow_keys({"size", "class", "sight", "health", "armour", "weapon", "tags", "cost",
                       "time", "houses", "needs", "trains", "depot", "custom"});
    } else {
      json.allow_keys({"size", "class", "gold", "diggers", "custom"});
    }
    if (rules_.type_named(json.key())) json.refuse(": another type has this name");
    if (entries_.size() == sim::kMaxUnitTypes) {
      json.refuse(fmt::format(": there are at most {} types in all", sim::kMaxUnitTypes));
    }
    sim::UnitType& type = rules_.types.emplace_back(read_unit_type(json, rules_.movement_classes));
    if (section != Section::Units) type.size = json["size"].integer(1, sim::kMaxStructureSize);
    const sim::Setup so_far{.movement_classes = rules_.movement_classes,
                            .unit_types = rules_.types};
    if (sim::profiles_of(so_far).size() > sim::kMaxProfiles) {
      json.refuse(fmt::format(": there are at most {} distinct pairs of class and radius",
                              sim::kMaxProfiles));
    }
    Entry entry{json, section, {json.key()}};
    if (section == Section::Buildings) entry.labels.emplace_back("building");
    for (const Json& tag : json.items_of("tags", kMaxTags)) entry.labels.push_back(tag.text());
    entries_.push_back(std::move(entry));
  }

  // The types that have this name or tag.
  std::vector<std::size_t> labelled(const Json& where, std::string_view label) const {
    std::vector<std::size_t> types;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      if (std::ranges::count(entries_[i].labels, label) > 0) types.push_back(i);
    }
    if (!types.empty()) return types;
    std::vector<std::string_view> known;
    for (const Entry& entry : entries_) {
      known.insert(known.end(), entry.labels.begin(), entry.labels.end());
    }
    std::ranges::sort(known);
    known.erase(std::unique(known.begin(), known.end()), known.end());
    where.refuse(": no type or tag is " + maps::quote(label) + maps::suggestion(label, known));
  }

  std::vector<std::uint8_t> types_in(const Json& table, std::string_view key,
                                     Section section) const {
    std::vector<std::string_view> names;
    for (const Entry& entry : entries_) {
      if (entry.section == section) names.push_back(entry.json.key());
    }
    std::vector<std::uint8_t> types;
    for (const Json& name : table.items_of(key, kMaxEntries)) {
      types.push_back(rules_.type_named(names[name.one_of(names)]).value_or(0));
    }
    return types;
  }

  void read_weapon(const Json& json) {
    json.allow_keys({"damage", "range", "min_range", "cooldown", "projectile_speed", "splash",
                     "hits_ground", "hits_air", "bonus"});
    game::Weapon weapon{
        .name = name_of(json),
        .damage = std::vector(entries_.size(), json["damage"].integer(1, kMaxAmount)),
        .range = read_length(json["range"], sim::kMinRadius, sim::kMaxSight),
        .min_range = length(json, "min_range", sim::kMaxSight),
        .cooldown_ms = milliseconds(json["cooldown"]),
        .projectile_speed = length(json, "projectile_speed", kMaxProjectileSpeed),
        .splash = length(json, "splash", kMaxSplash)};
    if (weapon.min_range >= weapon.range) json["min_range"].refuse(" must be less than the range");
    for (const Json& bonus : json.members_of("bonus", kMaxEntries)) {
      for (const std::size_t type : labelled(bonus, bonus.key())) {
        weapon.damage[type] =
            std::min(weapon.damage[type] + bonus.integer(0, kMaxAmount), kMaxAmount);
      }
    }
    const bool hits_ground = flag(json, "hits_ground", true);
    const bool hits_air = flag(json, "hits_air", false);
    if (!hits_ground && !hits_air) json["hits_ground"].refuse(" and hits_air are both false");
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      const bool flies = rules_.movement_classes[rules_.types[i].movement_class].flies;
      const bool hits = flies ? hits_air : hits_ground;
      if (!hits || entries_[i].section == Section::Mines) weapon.damage[i] = 0;
    }
    weapon_names_.push_back(json.key());
    rules_.weapons.push_back(std::move(weapon));
  }

  game::Traits read_traits(const Entry& entry) const {
    const Json& json = entry.json;
    if (entry.section == Section::Mines) {
      return {.gold = json["gold"].integer(1, kMaxAmount),
              .diggers = json["diggers"].integer(1, kMaxEntries),
              .custom = read_custom(json)};
    }
    game::Traits traits{.health = json["health"].integer(1, kMaxAmount),
                        .armour = amount(json, "armour"),
                        .cost = amount(json, "cost"),
                        .time_ms = json.find("time") ? milliseconds(json["time"]) : 0,
                        .supply = amount(json, "supply", kMaxSupply),
                        .houses = amount(json, "houses", kMaxSupply),
                        .makes = entry.section == Section::Units
                                     ? types_in(json, "builds", Section::Buildings)
                                     : types_in(json, "trains", Section::Units),
                        .needs = types_in(json, "needs", Section::Buildings),
                        .carries = amount(json, "carries"),
                        .depot = flag(json, "depot", false),
                        .custom = read_custom(json)};
    if (traits.carries > 0 || json.find("gather_time")) {
      traits.carries = json["carries"].integer(1, kMaxAmount);
      traits.gather_ms = milliseconds(json["gather_time"]);
    }
    if (const auto weapon = json.find("weapon")) {
      traits.weapon = static_cast<std::uint8_t>(weapon->one_of(weapon_names_));
    }
    return traits;
  }

  void read_start(const Json& json) {
    json.allow_keys({"gold", "units"});
    rules_.start_gold = amount(json, "gold");
    for (const Json& count : json.members_of("units", kMaxEntries)) {
      const std::vector<std::size_t> types = labelled(count, count.key());
      const Entry& entry = entries_[types[0]];
      if (types.size() > 1 || entry.json.key() != count.key() || entry.section == Section::Mines) {
        count.refuse(" must name one unit or building");
      }
      const int most = entry.section == Section::Units ? kMaxStartUnits : kMaxStartBuildings;
      rules_.start_units[types[0]] = count.integer(0, most);
    }
  }

  void read_victory(const Json& json) {
    json.allow_keys({"destroy", "time_limit", "score_decides"});
    for (const Json& label : json.items_of("destroy", kMaxEntries)) {
      for (const std::size_t type : labelled(label, label.text())) rules_.traits[type].vital = true;
    }
    rules_.time_limit_s = amount(json, "time_limit");
    rules_.score_decides = flag(json, "score_decides", false);
  }

  game::Rules rules_;
  TerrainNames terrain_;
  std::vector<Entry> entries_;
  std::vector<std::string_view> weapon_names_;
};

Result<SharedRules> parse(std::string_view text, std::string_view source, bool is_toml) {
  const auto too_large = [&] {
    return fail(fmt::format("{}: larger than {} bytes", source, kMaxRulesBytes));
  };
  if (text.size() > kMaxRulesBytes) return too_large();
  try {
    const JsonDocument document = is_toml ? JsonDocument::from_toml(text) : JsonDocument(text);
    game::Rules rules = RulesReader().read(Json(document));
    if (rules.json.size() > kMaxRulesBytes) return too_large();
    return std::make_shared<const game::Rules>(std::move(rules));
  } catch (const JsonError& error) {
    return fail(fmt::format("{}:{}: {}", source, error.line, error.what()));
  }
}

}  // namespace

Result<SharedRules> load_rules(const std::filesystem::path& file) {
  const Result<std::string> text = maps::read_text_file(file, 2 * kMaxRulesBytes);  // in UTF-16
  if (!text) return fail(text.error());
  return rules_from_toml(*text, file.string());
}

Result<SharedRules> rules_from_toml(std::string_view text, std::string_view file_name) {
  return parse(text, file_name, true);
}

Result<SharedRules> rules_from_json(std::string_view text) {
  return parse(text, "the match's rules", false);
}

}  // namespace tickmarch::server
