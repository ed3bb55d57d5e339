#include "tickmarch/server/modes/bots/bot.h"

#include <algorithm>
#include <tuple>

#include "tickmarch/maps/random.h"
#include "tickmarch/maps/terrain.h"
#include "tickmarch/server/game/rules/rules_file.h"
#include "tickmarch/server/modes/bots/abilities.h"
#include "tickmarch/server/modes/bots/army.h"
#include "tickmarch/server/modes/bots/economy.h"
#include "tickmarch/server/modes/bots/production.h"

namespace tickmarch::server {
namespace {

using SharedMatchInfo = std::shared_ptr<const net::MatchInfo>;

// A bot for any mode, which only sends squads to enemies and to random places.
class MarchBot final : public Bot {
 public:
  MarchBot(SharedMatchInfo match, sim::PlayerId player, std::uint64_t seed, BotStyle style)
      : match_(std::move(match)), player_(player), random_(seed), style_(style) {}

  sim::Tick think_interval() const override {
    const double ticks = style_.seconds_between_orders * match_->ticks_per_second;
    return std::max<sim::Tick>(1, static_cast<sim::Tick>(ticks));
  }

  std::vector<sim::Order> think(const Observation& seen) override {
    std::vector<game::UnitId> own;
    std::vector<SeenUnit> others;
    for (const SeenUnit& unit : seen.units) {
      if (unit.player != player_) {
        others.push_back(unit);
      } else if (match_->unit_types[unit.type].size == 0) {
        own.push_back(unit.id);
      }
    }
    std::vector<sim::Order> orders;
    for (const game::UnitId unit : own) {
      if (orders.empty() || std::ssize(orders.back().units) == style_.squad_size) {
        orders.push_back({.to = goal(seen, others)});
      }
      orders.back().units.push_back(unit);
    }
    has_marched_ = true;
    return orders;
  }

  std::unique_ptr<Bot> clone() const override { return std::make_unique<MarchBot>(*this); }
  void save(sim::Writer& writer) const override { bots::remember(writer, random_, has_marched_); }
  bool load(sim::Reader& reader) override {
    bots::remember(reader, random_, has_marched_);
    return true;
  }

 private:
  // At first every squad makes for the enemy; later half of them roam.
  Place goal(const Observation& seen, std::span<const SeenUnit> others) {
    if (!others.empty() && (!has_marched_ || random_.below(2) != 0)) {
      const SeenUnit& other = others[random_.below(static_cast<int>(others.size()))];
      return {other.at, other.height};
    }
    const maps::Costs land = maps::land_costs();
    Cell cell;
    for (int tries = 0; tries < 100; ++tries) {
      cell = {random_.below(match_->width), random_.below(match_->height)};
      if (land[seen.terrain[cell.y * match_->width + cell.x]] != 0) break;
    }
    return {centre_of(cell)};
  }

  SharedMatchInfo match_;
  sim::PlayerId player_;
  Random random_;
  BotStyle style_;
  bool has_marched_ = false;
};

constexpr bots::Difficulty kEasy{
    .workers = 9, .producers = 1, .army_supply = 12, .peace_s = 360, .expands = false};

// A rule-based bot, whose three managers share a blackboard and spend its purse in turn. It picks
// types by their traits and never by name, so it also plays a studio's own rules.
class SkirmishBot final : public Bot {
 public:
  SkirmishBot(SharedMatchInfo match, SharedRules rules, sim::PlayerId player, Random random,
              bots::Difficulty difficulty)
      : match_(std::move(match)),
        rules_(std::move(rules)),
        random_(random),
        now_{*match_, *rules_, player, random_, difficulty} {}

  sim::Tick think_interval() const override { return match_->ticks_per_second; }

  std::vector<sim::Order> think(const Observation& seen) override {
    now_.terrain = seen.terrain;
    if (stage_ == Stage::Done) begin_thinking(seen);
    if (stage_ == Stage::Done) return {};
    territory_->walks().begin_slice();
    if (stage_ == Stage::Economy && attempt(economy_, &bots::Economy::think)) {
      bots::Production::research(now_);
      production_.train(now_);
      bots::use_abilities(now_);
      stage_ = Stage::Army;
    }
    if (stage_ == Stage::Army && attempt(army_, &bots::Army::command)) stage_ = Stage::Done;
    return std::exchange(now_.orders, {});
  }

  bool is_thinking() const override { return stage_ != Stage::Done; }

  void survey(std::span<const std::uint8_t> terrain) override {
    now_.terrain = terrain;
    if (territory_) territory_->survey();
  }

  std::unique_ptr<Bot> clone() const override {
    auto copy =
        std::make_unique<SkirmishBot>(match_, rules_, now_.player, random_, now_.difficulty);
    copy->restore(memory());
    return copy;
  }

  void save(sim::Writer& writer) const override {
    const Memory known = memory();
    writer(known);
  }

  bool load(sim::Reader& reader) override {
    Memory known{.territory = {.field = bots::HomeField::blank_memory(now_)}};
    reader(known);
    const bool has_place = known.has_home ? known.territory.fits(now_) : known.stage == Stage::Done;
    return has_place && known.stage <= Stage::Done && known.economy.fits(now_) &&
           known.production.fits(now_) && restore(std::move(known));
  }

 private:
  enum class Stage : std::uint8_t { Economy, Army, Done };

  // All that it knows between two ticks, with no pointer into itself.
  struct Memory {
    Random random{0};
    Stage stage = Stage::Done;
    bots::Economy economy;
    bots::Production production;
    bots::Army army;
    bool has_home = false;
    bots::Territory::Memory territory;
    bots::Blackboard::Thought blackboard;
    bots::Walks::Thought walks;

    static void fields(auto& self, auto& archive) {
      bots::remember(archive, self.random, self.stage, self.economy, self.production, self.army,
                     self.has_home);
      if (self.has_home) archive(self.territory);
      if (self.stage != Stage::Done) archive(self.blackboard, self.walks);
    }
  };

  Memory memory() const {
    Memory known{random_, stage_, economy_, production_, army_, territory_.has_value()};
    if (!territory_) return known;
    known.territory = territory_->memory();
    if (!is_thinking()) return known;
    known.blackboard = now_.thought();
    known.walks = territory_->walks().thought();
    return known;
  }

  // For a new bot. False if the thought does not fit the match.
  bool restore(Memory known) {
    random_ = known.random;
    stage_ = known.stage;
    economy_ = std::move(known.economy);
    production_ = std::move(known.production);
    army_ = std::move(known.army);
    if (!known.has_home) return true;
    territory_.emplace(now_, std::move(known.territory));
    resumed_ = std::move(known.blackboard);
    return !is_thinking() || (now_.resume(resumed_) && territory_->walks().resume(known.walks));
  }

  void begin_thinking(const Observation& seen) {
    if (seen.player_fields.size() < match_->player_field_names.size()) return;  // not received yet
    now_.update(seen);
    if (!territory_) find_home();
    if (!territory_) return;
    territory_->walks().begin_think();
    territory_->mark_explored(now_);
    stage_ = Stage::Economy;
  }

  // Lets a manager decide. If the tick's slice of searching runs out, it undoes all that it did.
  template <class Manager>
  bool attempt(Manager& manager, void (Manager::*decide)(bots::Blackboard&, bots::Territory&)) {
    auto changing = std::tie(manager, random_, now_.purse, now_.supply, now_.fighters, now_.orders);
    auto before = std::apply([](const auto&... each) { return std::tuple(each...); }, changing);
    (manager.*decide)(now_, *territory_);
    const bool succeeded = territory_->end_attempt();
    if (!succeeded) changing = std::move(before);
    return succeeded;
  }

  void find_home() {
    const bots::Entity* home = nullptr;
    for (const bots::Entities* own : {&now_.fighters, &now_.workers, &now_.buildings}) {
      const bots::Entity* best = bots::min_by(
          *own, [](const bots::Entity& entity) { return entity.traits->depot ? 0 : 1; });
      if (best != nullptr) home = best;
    }
    if (home != nullptr) territory_.emplace(now_, bots::site_of(*home), now_.costs(home->type));
  }

  SharedMatchInfo match_;
  SharedRules rules_;
  Random random_;
  bots::Blackboard now_;
  bots::Blackboard::Thought resumed_;  // stands in for the observation of a restored thought
  std::optional<bots::Territory> territory_;
  bots::Economy economy_;
  bots::Production production_;
  bots::Army army_;
  Stage stage_ = Stage::Done;
};

// By its first names, as far as a server of any release has them.
bool is_skirmish(const net::MatchInfo& match) {
  constexpr std::size_t kFirstOrders = 8;
  const game::ModeInfo mode = skirmish::skirmish_mode();
  const auto begins = [](std::span<const std::string> names, const auto& first, auto name_of) {
    return names.size() >= first.size() &&
           std::ranges::equal(names.first(first.size()), first, {}, {}, name_of);
  };
  return begins(match.order_names, std::span(mode.orders).first(kFirstOrders), std::identity()) &&
         begins(match.field_names, mode.unit_fields, &game::Field::name) &&
         begins(match.player_field_names, mode.player_fields, std::identity());
}

// Whether the match has all that the rules would add to a skirmish.
bool fits_rules(const net::MatchInfo& match, const game::Rules& rules) {
  game::ModeInfo added;
  skirmish::add_what_rules_define(added, rules);
  const auto has = [](const std::vector<std::string>& names, const std::string& name) {
    return std::ranges::count(names, name) > 0;
  };
  return rules.types.size() == match.unit_types.size() &&
         std::ranges::all_of(
             added.unit_fields,
             [&](const auto& field) { return has(match.field_names, field.name); }) &&
         std::ranges::search(match.player_field_names, added.player_fields).size() ==
             added.player_fields.size();
}

}  // namespace

Result<BotFactory> BotFactory::create(net::MatchInfo match) {
  BotFactory factory;
  if (is_skirmish(match)) {
    Result<SharedRules> rules = rules_from_json(match.rules);
    if (!rules) return fail(rules.error());
    if (!fits_rules(match, **rules)) {
      return fail("the match's types or fields are not those of a skirmish by its rules");
    }
    factory.rules_ = std::move(*rules);
  }
  factory.match_ = std::make_shared<const net::MatchInfo>(std::move(match));
  return factory;
}

std::unique_ptr<Bot> BotFactory::make(sim::PlayerId player, std::uint64_t seed,
                                      BotStyle style) const {
  seed = Random(seed).next() + player;
  if (!rules_) return std::make_unique<MarchBot>(match_, player, seed, style);
  return std::make_unique<SkirmishBot>(match_, rules_, player, Random(Random(seed).next()),
                                       style.level == BotLevel::Easy ? kEasy : bots::Difficulty{});
}

Result<std::unique_ptr<Bot>> make_bot(const net::MatchInfo& match, sim::PlayerId player,
                                      std::uint64_t seed, BotStyle style) {
  return BotFactory::create(match).map(
      [&](const BotFactory& factory) { return factory.make(player, seed, style); });
}

}  // namespace tickmarch::server
