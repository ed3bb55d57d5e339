#include "tickmarch/server/library/local_match.h"

#include <fmt/core.h>

#include <utility>

namespace tickmarch::server {
namespace {

Result<Match> match_with_seed(Scenario scenario, std::shared_ptr<const sim::PreparedMap> map,
                              std::uint64_t seed) {
  scenario.seed = seed;
  return Match::create(std::make_shared<const Scenario>(std::move(scenario)),
                       {.map = std::move(map)});
}

void note_bot(Match& match, sim::PlayerId player) {
  match.note({match.simulation().tick(), NoteKind::Bot, player, seat_name(player, true)});
}

}  // namespace

std::string seat_name(sim::PlayerId player, bool is_bot) {
  return fmt::format("{} {}", is_bot ? "bot" : "player", player);
}

Result<LocalMatch> LocalMatch::create(const PreparedScenario& prepared, std::uint64_t seed) {
  Result<Match> match = match_with_seed(*prepared.scenario, prepared.map, seed);
  if (!match) return fail(match.error());
  return LocalMatch(std::move(*match), {});
}

Result<LocalMatch> LocalMatch::load(const Replay& replay, const ModeRegistry& modes,
                                    ResumeOptions options) {
  Result<Resumed> resumed = Match::resume(replay, modes, std::move(options));
  if (!resumed) return fail(resumed.error());
  BotSeats bots = BotSeats::load(resumed->match.simulation(), resumed->bots);
  LocalMatch local(std::move(resumed->match), std::move(bots));
  local.lost_ = std::move(resumed->lost);
  bool has_new_bots = false;
  for (const ReplaySeat& seat : local.match_.seats()) {
    const bool has_seat =
        seat.player >= 1 && seat.player <= local.simulation().game().player_count();
    if (!seat.bot || !has_seat || local.bots_.level(seat.player)) continue;
    const Result<void> seated = local.bots_.set(local.simulation(), seat.player, BotLevel::Hard);
    if (!seated) return fail(seated.error());
    has_new_bots = true;
  }
  if (has_new_bots)
    local.lost_ += (local.lost_.empty() ? "" : "; ") + std::string("its bots are new, and hard");
  return local;
}

Result<LocalMatch> LocalMatch::clone() const {
  if (!health_) return fail(health_.error());
  LocalMatch copy(match_.clone(), bots_);
  copy.waiting_ = waiting_;
  copy.lost_ = lost_;
  return copy;
}

Result<void> LocalMatch::reset(std::uint64_t seed) {
  Result<Match> match = match_with_seed(match_.scenario(), match_.world().prepared_map(), seed);
  if (!match) return fail(match.error());
  end_recording("stopped");
  match_ = std::move(*match);
  bots_.restart(simulation());
  for (sim::PlayerId player = 1; player <= simulation().game().player_count(); ++player) {
    if (bots_.level(player)) note_bot(match_, player);
  }
  waiting_.clear();
  verdicts_.clear();
  health_ = {};
  lost_.clear();
  return {};
}

LocalMatch::~LocalMatch() { end_recording("stopped"); }

Result<void> LocalMatch::set_bot(sim::PlayerId player, std::optional<BotLevel> level) {
  const bool was_bot = bots_.level(player).has_value();
  if (Result<void> seated = bots_.set(simulation(), player, level); !seated) return seated;
  if (level && !was_bot) note_bot(match_, player);
  if (!level && was_bot)
    match_.note({simulation().tick(), NoteKind::Joined, player, seat_name(player, false)});
  return {};
}

std::size_t LocalMatch::submit(sim::Order order, sim::PlayerId player) {
  Result<sim::Order> real =
      match_.over() ? fail("the match is over")
                    : match_.views().of_player(player).translate(std::move(order), player);
  waiting_.push_back(real ? Result<std::size_t>(match_.submit(std::move(*real)))
                          : fail(std::move(real.error())));
  return waiting_.size() - 1;
}

Result<void> LocalMatch::step() {
  if (!health_) return health_;
  try {
    if (!match_.over()) {
      bots_.play(match_);
      match_.step();
    }
  } catch (const std::exception& error) {
    set_failed(error.what());
    return health_;
  }
  verdicts_.clear();
  const std::span<const Result<void>> judged = match_.verdicts();
  for (const Result<std::size_t>& order : waiting_)
    verdicts_.push_back(order ? judged[*order] : fail(order.error()));
  waiting_.clear();
  if (const auto& outcome = simulation().outcome()) end_recording(outcome->reason);
  return {};
}

void LocalMatch::set_failed(std::string_view error) {
  health_ = fail(fmt::format("the {} mode failed: {}", simulation().mode().name, error));
  end_recording("error");
}

void LocalMatch::take_verdicts(std::vector<Result<void>>& verdicts) {
  verdicts.clear();
  verdicts.swap(verdicts_);
}

SavedMatch LocalMatch::save() const {
  SavedMatch saved = match_.save();
  saved.bots = bots_.save();
  return saved;
}

Result<void> LocalMatch::record_to(const std::filesystem::path& file) {
  if (match_.recorder()) return fail("the match is being recorded already");
  if (match_.over()) return fail("the match is over");
  Result<std::unique_ptr<Sink>> sink = create_file(file);
  if (!sink) return fail(sink.error());
  written_ = {};
  match_.record_to(std::move(*sink), {.threadless = true});
  return {};
}

Result<void> LocalMatch::stop_recording() {
  end_recording("stopped");
  return std::exchange(written_, {});
}

void LocalMatch::end_recording(std::string reason) {
  if (match_.recorder()) written_ = match_.finish(std::move(reason))->wait();
}

}  // namespace tickmarch::server
