// One match's copy of a script: calls its hooks, meters them, and keeps its state.
//
// The script is loaded at the first call, since only then is there a Game. Its state is turned into
// bytes at the end of each tick, where an error can still end the match, and keep() uses those.
#pragma once

#include <memory>

#include "tickmarch/server/game/keeping.h"
#include "tickmarch/server/modes/script/api/values.h"
#include "tickmarch/server/modes/script/declaration.h"
#include "tickmarch/server/modes/script/sandbox/fixtures.h"

namespace tickmarch::script {

// What all matches of a mode share.
struct Script {
  Source source;
  Declaration declaration;
};

class Hooks {
 public:
  // The base is null unless the mode builds on the skirmish.
  Hooks(std::shared_ptr<const Script> script, skirmish::Skirmish* base)
      : script_(std::move(script)), base_(base) {}

  const Declaration& declaration() const { return script_->declaration; }
  // False until start(), so that the script hears nothing of the base's own start.
  bool has(Hook hook) const {
    return declaration().hooks[static_cast<std::size_t>(hook)] && !saved_.empty();
  }

  void start(game::Game& game);
  void tick(game::Game& game);
  void finish(game::Game& game, game::Outcome& outcome);
  void keep(game::Keeper& keeper);
  // After a migration, calls the script's hook.
  void restored(game::Game& game);

  // The rest need has().
  Result<void> check(const game::Game& game, const game::Order& order);
  enum class Handling : std::uint8_t { Handled, Untouched, MatchChanged };
  Handling order(game::Game& game, const game::Order& order);
  std::int32_t damage(game::Game& game, const skirmish::Hit& hit);
  game::UnitId choose_target(const game::Game& game, game::UnitId unit,
                             std::span<const game::UnitId> foes);
  // For the hooks that return nothing.
  template <class... Arguments>
  void tell(Hook hook, game::Game& game, const Arguments&... arguments) {
    call(hook, game, &game, [&](const Context& context) { (push(context, arguments), ...); });
  }

 private:
  using Step = std::function<void(const Context&)>;

  const Limits& limits() const { return script_->source.options.limits; }
  void prepare(const game::Game& game);
  void check_choosing_types(const game::Game& game) const;
  // The result is on top of the stack for `read_result`, and the arguments are from index 1.
  void call(Hook hook, const game::Game& view, game::Game* game, const Step& push_arguments,
            const Step& read_result = {});
  void run(const std::function<void()>& work);
  void run_unmetered(const std::function<void()>& work);
  void save();
  void keep_for_migration(game::Keeper& keeper, const game::Migration& migration);
  void begin_tick();

  std::shared_ptr<const Script> script_;
  skirmish::Skirmish* base_;
  std::optional<Program> program_;
  std::optional<Fixtures> fixtures_;
  std::array<int, kHookNames.size()> functions_{};  // references into the registry
  std::vector<std::uint8_t> saved_;
  int depth_ = 0;          // of calls to run()
  bool is_stale_ = false;  // a hook has run since saved_ was made
  game::Tick next_audit_ = 0;
  std::optional<std::int32_t> migrated_from_;  // the version, until restored()
};

}  // namespace tickmarch::script
