#include "tickmarch/server/modes/script/hooks.h"

#include <fmt/core.h>

#include "tickmarch/maps/formats/suggest.h"
#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/modes/script/sandbox/saved_state.h"

namespace tickmarch::script {
namespace {

constexpr int kLinesInStart = 200, kLinesInATick = 20;
constexpr std::size_t kMaxRefusalBytes = 200;

void no_arguments(const Context& /*context*/) {}

}  // namespace

void Hooks::prepare(const game::Game& game) {
  if (program_) return;
  program_.emplace(script_->source, false);
  Context& context = program_->context();
  context.skirmish = base_;
  context.declared = &declaration().info;
  context.access.view = &game;
  run_unmetered([&] {
    lua_State* lua = context.lua;
    Meter& meter = Meter::of(lua);
    program_->push_mode();
    for (std::size_t hook = 0; hook < kHookNames.size(); ++hook) {
      lua_getfield(lua, 1, kHookNames[hook]);
      functions_[hook] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    lua_gc(lua, LUA_GCCOLLECT);
    const std::size_t own_bytes = meter.bytes_in_use();
    context.data = make_match_data(context);
    program_->push_roots();
    set_member(context, "rules", Stored<"">{context.data.rules});
    set_member(context, "types", Stored<"">{context.data.types});
    set_member(context, "map_objects", Stored<"">{context.data.objects});
    fixtures_.emplace(lua);
    meter.exempt(meter.bytes_in_use() - std::min(own_bytes, meter.bytes_in_use()));
    if (!saved_.empty()) load_state(lua, *fixtures_, saved_);
    check_choosing_types(game);
  });
  begin_tick();
}

void Hooks::check_choosing_types(const game::Game& game) const {
  if (!declaration().choosing_types) return;
  std::vector<std::string_view> names;
  for (const sim::UnitType& type : game.types()) names.emplace_back(type.name);
  for (const std::string& name : *declaration().choosing_types) {
    if (std::ranges::count(names, name) > 0) continue;
    throw ScriptError(fmt::format("mode.choose_target_for has the unknown type {}{}",
                                  maps::quote(name), maps::suggestion(name, names)));
  }
}

void Hooks::call(Hook hook, const game::Game& view, game::Game* game, const Step& push_arguments,
                 const Step& read_result) {
  prepare(view);
  Context& context = program_->context();
  const auto index = static_cast<std::size_t>(hook);
  // An error ends the match, so nothing needs to be put back after one.
  const Access outer = std::exchange(context.access, {kHookNames[index], &view, game});
  if (hook != Hook::Check) is_stale_ = true;
  const auto work = [&] {
    lua_State* lua = context.lua;
    push_arguments(context);
    const int count = lua_gettop(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, functions_[index]);
    for (int i = 1; i <= count; ++i) lua_pushvalue(lua, i);
    lua_call(lua, count, 1);
    try {
      if (read_result) read_result(context);
    } catch (const BadValue& error) {
      lua_rawgeti(lua, LUA_REGISTRYINDEX, functions_[index]);
      throw ScriptError(position_of_function(lua, -1) + kHookNames[index] + error.what());
    }
  };
  run(std::cref(work));
  context.access = outer;
}

void Hooks::run(const std::function<void()>& work) {
  const auto& watch = script_->source.options.watch;
  if (depth_++ == 0 && watch) watch(true);
  program_->vm().run(work);
  if (--depth_ == 0 && watch) watch(false);
}

void Hooks::run_unmetered(const std::function<void()>& work) {
  const Meter::Scope unmetered(program_->vm().meter(), {});
  run(work);
}

void Hooks::save() {
  if (!is_stale_) return;
  run_unmetered([&] { saved_ = save_state(program_->vm().lua(), *fixtures_); });
  is_stale_ = false;
}

void Hooks::begin_tick() {
  program_->vm().meter().refill({limits().tick_steps, "in one tick"});
  program_->allow_printing(kLinesInATick);
}

void Hooks::start(game::Game& game) {
  prepare(game);
  is_stale_ = true;
  save();
  program_->vm().meter().refill({limits().start_steps, "to start"});
  program_->allow_printing(kLinesInStart);
  if (has(Hook::Start)) call(Hook::Start, game, &game, no_arguments);
  run_unmetered([&] { fixtures_->check(); });
  save();
  begin_tick();
}

void Hooks::tick(game::Game& game) {
  prepare(game);
  if (has(Hook::Tick)) call(Hook::Tick, game, &game, no_arguments);
  const auto shares = static_cast<std::uint32_t>(game.ticks_per_second());
  run_unmetered([&] { fixtures_->check(game.tick() % shares, shares); });
  save();
  begin_tick();
}

void Hooks::finish(game::Game& game, game::Outcome& outcome) {
  prepare(game);
  if (has(Hook::Finish)) {
    call(
        Hook::Finish, game, &game, [&](const Context& context) { push(context, outcome); },
        [&](const Context& context) {
          const int at = lua_isnil(context.lua, -1) ? 1 : lua_gettop(context.lua);
          outcome = read_as<game::Outcome>(context, at, "'s outcome");
        });
  }
  run_unmetered([&] { fixtures_->check(); });
  save();
}

void Hooks::keep(game::Keeper& keeper) {
  if (program_ && !program_->vm().failed()) save();
  if (const game::Migration* migration = game::migration_of(keeper))
    return keep_for_migration(keeper, *migration);
  keeper(saved_);
}

void Hooks::keep_for_migration(game::Keeper& keeper, const game::Migration& migration) {
  if (migration.loads) saved_.clear();
  prepare(migration.game);
  FixtureNames fixtures = names_of(*fixtures_);
  std::vector<std::vector<char>> names;
  names.reserve(fixtures.names.size());
  for (const std::string& name : fixtures.names) names.emplace_back(name.begin(), name.end());
  std::int32_t version = declaration().version;
  keeper(version, fixtures.state_count, names, saved_);
  if (!migration.loads) return;
  fixtures.names.clear();
  for (const std::vector<char>& name : names) fixtures.names.emplace_back(name.begin(), name.end());
  run_unmetered([&] { load_state(program_->vm().lua(), *fixtures_, saved_, fixtures); });
  is_stale_ = true;
  save();
  migrated_from_ = version;
}

void Hooks::restored(game::Game& game) {
  const std::optional<std::int32_t> version = std::exchange(migrated_from_, {});
  if (!version || !has(Hook::Migrate)) return;
  program_->vm().meter().refill({limits().start_steps, "to migrate"});
  program_->allow_printing(kLinesInStart);
  tell(Hook::Migrate, game, int{*version});
  run_unmetered([&] { fixtures_->check(); });
  save();
  begin_tick();
}

Result<void> Hooks::check(const game::Game& game, const game::Order& order) {
  prepare(game);
  const bool audits = game.tick() >= next_audit_;
  if (audits) {
    next_audit_ = game.tick() + game.ticks_per_second();
    save();
  }
  const Meter::Scope own(program_->vm().meter(), {limits().check_steps, "to check an order"});
  Result<void> verdict;
  const auto read_verdict = [&](const Context& context) {
    lua_State* lua = context.lua;
    if (lua_type(lua, -1) == LUA_TSTRING) {
      verdict = fail(server::printable(text_at(lua, -1).substr(0, kMaxRefusalBytes)));
    } else if (lua_toboolean(lua, -1) != 0) {
      throw BadValue(" must return the reason to refuse, or nothing, not " + describe(lua, -1));
    }
    const Meter::Scope unmetered(Meter::of(lua), {});
    if (audits && save_state(lua, *fixtures_) != saved_) {
      throw BadValue(" has changed state, which a replay would not; do that in 'order'");
    }
  };
  call(
      Hook::Check, game, nullptr, [&](const Context& context) { push(context, order); },
      read_verdict);
  return verdict;
}

Hooks::Handling Hooks::order(game::Game& game, const game::Order& order) {
  prepare(game);
  const Meter::Scope own(program_->vm().meter(), {limits().order_steps, "for one order"});
  const std::uint64_t changes = program_->context().changes;
  bool handled = false;
  call(
      Hook::Order, game, &game, [&](const Context& context) { push(context, order); },
      [&](const Context& context) { handled = lua_toboolean(context.lua, -1) != 0; });
  if (handled) return Handling::Handled;
  return program_->context().changes == changes ? Handling::Untouched : Handling::MatchChanged;
}

std::int32_t Hooks::damage(game::Game& game, const skirmish::Hit& hit) {
  std::optional<Amount> damage;
  call(
      Hook::Damage, game, &game, [&](const Context& context) { push(context, hit); },
      [&](const Context& context) {
        damage = read_as<std::optional<Amount>>(context, lua_gettop(context.lua), "'s result");
      });
  return damage ? std::max(damage->value, 0) : hit.damage;
}

game::UnitId Hooks::choose_target(const game::Game& game, game::UnitId unit,
                                  std::span<const game::UnitId> foes) {
  std::optional<Unit> choice;
  call(
      Hook::ChooseTarget, game, nullptr,
      [&](const Context& context) {
        push(context, Unit{unit});
        push(context, foes);
      },
      [&](const Context& context) {
        choice = read_as<std::optional<Unit>>(context, lua_gettop(context.lua), "'s result");
        if (choice && std::ranges::count(foes, choice->value) == 0) {
          throw BadValue(" must return one of the foes, or nothing");
        }
      });
  return choice ? choice->value : game::kNoUnit;
}

}  // namespace tickmarch::script
