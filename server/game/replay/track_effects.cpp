#include "tickmarch/server/game/replay/track_effects.h"

#include <algorithm>
#include <utility>

#include "tickmarch/server/game/replay/varints.h"
#include "tickmarch/server/game/slots/unit_id.h"

namespace tickmarch::server {
namespace {

enum EndColumn : std::uint8_t { kForm, kSlot, kGeneration, kEndX, kEndY, kEndHeight, kEndColumns };
enum EffectColumn : std::uint8_t {
  kStep,
  kKind,
  kTicks,
  kFirstValue,
  kTeams = kFirstValue + 4,
  kFirstEnd,
  kEffectColumns = kFirstEnd + 2 * int{kEndColumns},
};
constexpr std::int32_t kHasPlace = 1, kHasUnit = 2;  // in kForm

using EffectRow = std::array<std::int32_t, kEffectColumns>;

// Leaves the columns that the effect lacks as they are.
void fill_row(const TrackEffect& effect, sim::Tick first_tick, EffectRow& row) {
  row[kStep] = minus(effect.tick, first_tick);
  row[kKind] = effect.kind;
  row[kTicks] = static_cast<std::int32_t>(effect.ticks);
  std::ranges::copy(effect.values, &row[kFirstValue]);
  row[kTeams] = static_cast<std::int32_t>(effect.teams);
  std::int32_t* columns = &row[kFirstEnd];
  for (const auto& [unit, place] : effect.ends) {
    columns[kForm] = (place ? kHasPlace : 0) | (unit != game::kNoUnit ? kHasUnit : 0);
    if (unit != game::kNoUnit) {
      columns[kSlot] = static_cast<std::int32_t>(game::slot_of(unit));
      columns[kGeneration] = static_cast<std::int32_t>(unit >> kSlotBits);
    }
    if (place)
      std::ranges::copy(std::array{place->at.x, place->at.y, place->height}, columns + kEndX);
    columns += kEndColumns;
  }
}

TrackEffect effect_in(const EffectRow& row, sim::Tick first_tick) {
  TrackEffect effect{.tick = first_tick + row[kStep],
                     .ticks = static_cast<sim::Tick>(row[kTicks]),
                     .kind = static_cast<std::uint16_t>(row[kKind]),
                     .teams = static_cast<game::Teams>(row[kTeams])};
  std::copy_n(&row[kFirstValue], effect.values.size(), effect.values.begin());
  const std::int32_t* columns = &row[kFirstEnd];
  for (auto& [unit, place] : effect.ends) {
    if ((columns[kForm] & kHasUnit) != 0) {
      unit = game::slot_of(columns[kSlot]) | static_cast<game::UnitId>(columns[kGeneration])
                                                 << kSlotBits;
    }
    if ((columns[kForm] & kHasPlace) != 0)
      place = Place{{columns[kEndX], columns[kEndY]}, columns[kEndHeight]};
    columns += kEndColumns;
  }
  return effect;
}

}  // namespace

TrackEffect to_track(const ShownEffect& shown, sim::Tick tick, const sim::UnitsView& units) {
  const game::Effect& effect = shown.effect;
  TrackEffect kept{tick,          effect.ticks,
                   effect.kind,   shown.teams,
                   effect.values, {{{effect.source, effect.from}, {effect.target, effect.to}}}};
  for (auto& [unit, place] : kept.ends) {
    const std::uint32_t slot = game::slot_of(unit);
    if (slot < units.size() && units.player[slot] != 0 && place == units.place(slot)) place.reset();
  }
  return kept;
}

std::optional<ShownEffect> from_track(const TrackEffect& effect, const sim::UnitsView& units) {
  std::array<TrackEffect::End, 2> ends = effect.ends;
  for (auto& [unit, place] : ends) {
    if (!place && game::slot_of(unit) < units.size()) place = units.place(game::slot_of(unit));
  }
  const auto& [from, to] = ends;
  if (!from.place || (to.unit != game::kNoUnit && !to.place)) return std::nullopt;
  return ShownEffect{
      {effect.kind, from.unit, *from.place, to.unit, to.place, effect.ticks, effect.values},
      effect.teams};
}

Buffer pack_effects(std::span<const TrackEffect> effects, sim::Tick first_tick) {
  Buffer bytes;
  if (effects.empty()) return bytes;
  std::array<Buffer, kEffectColumns> columns;
  EffectRow row{};
  for (const TrackEffect& effect : effects) {
    const EffectRow above = row;
    fill_row(effect, first_tick, row);
    for (std::size_t i = 0; i < row.size(); ++i) put_signed(columns[i], minus(row[i], above[i]));
  }
  put_varint(bytes, static_cast<std::uint32_t>(effects.size()));
  for (const Buffer& column : columns) bytes.insert(bytes.end(), column.begin(), column.end());
  return bytes;
}

// Columns of a later release may follow.
bool unpack_effects(Bytes bytes, sim::Tick first_tick, std::vector<TrackEffect>& effects) {
  if (bytes.empty()) return true;
  VarintReader numbers(bytes);
  const std::size_t count = numbers.next();
  if (count > std::min(kMaxEffectsInChunk, bytes.size() / kEffectColumns)) return false;
  std::vector<EffectRow> rows(count);
  for (std::size_t column = 0; column < kEffectColumns; ++column) {
    std::int32_t above = 0;
    for (EffectRow& row : rows) row[column] = above = plus(above, numbers.next_signed());
  }
  effects.reserve(count);
  for (const EffectRow& row : rows) effects.push_back(effect_in(row, first_tick));
  return numbers.more() || numbers.read_exactly();
}

}  // namespace tickmarch::server
