#include "tickmarch/net/replication/unit_encoder.h"

#include <algorithm>
#include <bit>

#include "tickmarch/net/session/packet.h"

namespace tickmarch::net {
namespace {

constexpr std::size_t kBlock = KeyframeTracker::kLanes;

// Up to `count` values from `first` on. An empty column stays empty.
template <class Value>
std::span<const Value> slice(std::span<const Value> column, std::size_t first, std::size_t count) {
  return column.empty() ? column : column.subspan(first, std::min(count, column.size() - first));
}

Identity identity_of(PlayerId player, std::uint8_t type, std::uint16_t generation) {
  if (player == 0) return {};
  return {player, type, static_cast<std::uint16_t>(generation % (1 << kGenerationBits))};
}

StatusRow status_in(const Frame& frame, std::size_t slot) {
  StatusRow row{};
  for (std::size_t column = 0; column < frame.status.size(); ++column)
    row[column] = frame.status[column][slot];
  return row;
}

bool has_raised_unit(std::span<const PlayerId> player, std::span<const std::int32_t> height) {
  std::int32_t any = 0;
  for (std::size_t i = 0; i < height.size(); ++i) any |= height[i] & -int{player[i] != 0};
  return any != 0;
}

}  // namespace

UnitEncoder::UnitEncoder(std::size_t first_slot, std::size_t field_count, Tolerance tolerance)
    : first_slot_(first_slot), field_count_(field_count), tracker_(tolerance) {}

void UnitEncoder::encode(const Frame& frame, std::span<UnitChanges, kKindsOfChange> changes) {
  const auto own = [&](auto column) { return slice(column, first_slot_, kSlots); };
  const std::size_t size = own(frame.x).size();
  masks_.resize((size + kBlock - 1) / kBlock);
  player_.resize(size);
  type_.resize(size);
  generation_.resize(size);
  has_heights_ = has_heights_ || has_raised_unit(own(frame.player), own(frame.height));

  for (std::size_t block = 0; block < masks_.size(); ++block) {
    masks_[block] = {.present = masks_[block].present};
    compare_identities(frame, block);
    masks_[block].altered = find_changes(frame.fields, frame.field_ticks, block, fields_);
    masks_[block].new_status = find_new_status(frame, block);
  }
  tick_ = frame.tick;
  const std::span<const std::uint64_t> moved =
      tracker_.update(frame.tick, own(frame.x), own(frame.y),
                      has_heights_ ? own(frame.height) : std::span<const std::int32_t>());
  for (std::size_t block = 0; block < masks_.size(); ++block) {
    Masks& masks = masks_[block];
    masks.moved = moved[block] & masks.present & ~masks.replaced;
    masks.altered &= masks.present & ~masks.replaced;
  }

  constexpr std::array kKinds = {
      std::pair(kFullState, &Masks::replaced), std::pair(kMotion, &Masks::moved),
      std::pair(kFields, &Masks::altered), std::pair(kStatus, &Masks::new_status)};
  for (std::size_t kind = 0; kind < kKindsOfChange; ++kind) {
    changes[kind].contents = kKinds[kind].first;
    collect(frame, kKinds[kind].second, changes[kind]);
    write_batches(frame.tick, changes[kind]);
  }
}

Identity UnitEncoder::identity(std::size_t index) const {
  return identity_of(player_[index], type_[index], generation_[index]);
}

void UnitEncoder::compare_identities(const Frame& frame, std::size_t block) {
  const std::size_t first = block * kBlock;
  const auto player = slice(frame.player, first_slot_ + first, kBlock);
  const auto type = slice(frame.type, first_slot_ + first, kBlock);
  const auto generation = slice(frame.generation, first_slot_ + first, kBlock);
  const auto is_same = [first](auto now, const auto& last) {
    return std::equal(now.data(), now.data() + now.size(), last.data() + first);
  };
  if (is_same(player, player_) && is_same(type, type_) && is_same(generation, generation_)) return;

  Masks& masks = masks_[block];
  masks.present = 0;
  for (std::size_t lane = 0; lane < player.size(); ++lane) {
    const std::size_t index = first + lane;
    const Identity before = identity(index);
    player_[index] = player[lane];
    type_[index] = type[lane];
    if (!generation.empty()) generation_[index] = generation[lane];
    masks.present |= std::uint64_t{player[lane] != 0} << lane;
    if (identity(index) == before) continue;
    masks.replaced |= std::uint64_t{1} << lane;
    // A unit with a new owner or type walks on.
    const bool is_same_unit = before.present() && identity(index).present() &&
                              before.generation == identity(index).generation;
    is_same_unit ? tracker_.renew(index) : tracker_.forget(index);
  }
}

// The block's slots in which any column has changed: by their ticks, or if there are none by
// comparing with `last`.
std::uint64_t UnitEncoder::find_changes(Columns columns, std::span<const Tick> ticks,
                                        std::size_t block, std::vector<std::int32_t>& last) const {
  const std::size_t first = first_slot_ + block * kBlock;
  if (columns.empty()) return 0;
  if (!ticks.empty()) {
    ticks = slice(ticks, first, kBlock);
    LaneFlags is_newer{};
    for (std::size_t lane = 0; lane < ticks.size(); ++lane) is_newer[lane] = ticks[lane] > tick_;
    return mask_of(is_newer);
  }
  last.resize(masks_.size() * columns.size() * kBlock);
  std::uint64_t changed = 0;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const auto now = slice(columns[column], first, kBlock);
    std::int32_t* const before = &last[(block * columns.size() + column) * kBlock];
    if (std::equal(now.data(), now.data() + now.size(), before)) continue;
    LaneFlags differs{};
    for (std::size_t lane = 0; lane < now.size(); ++lane) differs[lane] = now[lane] != before[lane];
    changed |= mask_of(differs);
    std::ranges::copy(now, before);
  }
  return changed;
}

// An identity stands for a status of zeros, so any other must be sent with it.
std::uint64_t UnitEncoder::find_new_status(const Frame& frame, std::size_t block) {
  const Masks& masks = masks_[block];
  std::uint64_t found =
      find_changes(frame.status, frame.status_ticks, block, status_) & ~masks.replaced;
  for (std::uint64_t bits = masks.replaced; bits != 0; bits &= bits - 1) {
    const int lane = std::countr_zero(bits);
    if (status_in(frame, first_slot_ + block * kBlock + lane) != StatusRow{}) {
      found |= std::uint64_t{1} << lane;
    }
  }
  return found & masks.present;
}

void UnitEncoder::collect(const Frame& frame, std::uint64_t Masks::* mask,
                          UnitChanges& changes) const {
  std::size_t count = 0;
  for (const Masks& masks : masks_) count += std::popcount(masks.*mask);
  const auto has = [&](Contents part) { return (changes.contents & part) != 0; };
  changes.slots.reserve(count);
  changes.identities.reserve(has(kIdentity) ? count : 0);
  changes.keyframes.reserve(has(kMotion) ? count : 0);
  changes.fields.reserve(has(kFields) ? count * field_count_ : 0);
  changes.status.reserve(has(kStatus) ? count : 0);

  for (std::size_t block = 0; block < masks_.size(); ++block) {
    for (std::uint64_t bits = masks_[block].*mask; bits != 0; bits &= bits - 1) {
      const std::size_t index = block * kBlock + std::countr_zero(bits);
      changes.slots.push_back(static_cast<std::uint32_t>(first_slot_ + index));
      if (has(kIdentity)) changes.identities.push_back(identity(index));
      if (has(kMotion)) changes.keyframes.push_back(tracker_.reckoned(index));
      if (has(kStatus)) changes.status.push_back(status_in(frame, first_slot_ + index));
      for (std::size_t field = 0; has(kFields) && field < field_count_; ++field) {
        changes.fields.push_back(frame.fields[field][first_slot_ + index]);
      }
    }
  }
}

void UnitEncoder::write_batches(Tick tick, UnitChanges& changes) const {
  const Contents contents =
      changes.contents | (has_heights_ && changes.contents != kStatus ? kHeights : 0);
  for (std::size_t next = 0; next < changes.slots.size();) {
    BatchWriter writer(contents, tick);
    while (next < changes.slots.size() &&
           writer.add(changes.record(next, field_count_), kPacketRoomBytes))
      ++next;
    writer.finish(changes.bytes);
    changes.batch_ends.push_back({next, changes.bytes.size()});
  }
}

}  // namespace tickmarch::net
