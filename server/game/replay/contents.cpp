#include "tickmarch/server/game/replay/contents.h"

#include <array>

namespace tickmarch::server {
namespace {

template <class Kind, class Names>
std::string_view name_among(Kind kind, const Names& built_in, Kind first_own,
                            const std::vector<std::string>& own) {
  const auto index = static_cast<std::size_t>(kind);
  return kind < first_own ? name_at(built_in, index)
                          : name_at(own, index - static_cast<std::size_t>(first_own));
}

std::span<const std::int32_t> row_at(const Stretch& stretch, std::span<const std::int32_t> rows,
                                     sim::Tick tick) {
  const std::size_t row = rows.size() / (stretch.hashes.size() + 1);
  return rows.subspan((tick - stretch.label.first_tick) * row, row);
}

}  // namespace

StateNames current_state_names() {
  StateNames names;
  for (int i = 0; i <= static_cast<int>(sim::PathState::Finish); ++i) {
    names.path.emplace_back(sim::name_of(static_cast<sim::PathState>(i)));
  }
  for (int i = 0; i <= static_cast<int>(sim::MoveState::MoveToLastCorner); ++i) {
    names.move.emplace_back(sim::name_of(static_cast<sim::MoveState>(i)));
  }
  return names;
}

std::string_view name_of(NoteKind kind) {
  constexpr std::array kNames = {"joined", "left",      "dropped", "resumed", "bot",
                                 "chat",   "team_chat", "paused",  "unpaused"};
  return name_at(kNames, kind);
}

std::string_view name_of(sim::OrderKind kind, const game::ModeInfo& mode) {
  return name_among(kind, kOrderNames, game::own_order(0), mode.orders);
}

std::string_view name_of(game::EventKind kind, const game::ModeInfo& mode) {
  return name_among(kind, kEventNames, game::own_notice(0), mode.notices);
}

std::string_view effect_name(std::uint16_t kind, const game::ModeInfo& mode) {
  return name_among(kind, kEffectNames, game::own_effect(0), mode.effects);
}

std::span<const std::int32_t> Stretch::player_fields_at(sim::Tick tick) const {
  return row_at(*this, player_fields, tick);
}

std::span<const std::int32_t> Stretch::player_status_at(sim::Tick tick) const {
  return row_at(*this, player_status, tick);
}

}  // namespace tickmarch::server
