#include "tickmarch/net/client/effect_queue.h"

#include "tickmarch/net/replication/effect_batch.h"

namespace tickmarch::net {

bool EffectQueue::apply(Bytes batches, Tick tick, const UnitReplica& units) {
  records_.clear();
  if (!read_effects(batches, records_)) return false;
  const auto place_of = [&](const EffectRecord::End& end) {
    return end.place ? end.place : units.place_at(end.unit, tick);
  };
  const auto cells = [](std::int32_t distance) { return static_cast<float>(distance) / kCellSize; };
  for (const EffectRecord& record : records_) {
    const std::optional<Point> from = place_of(record.from);
    const std::optional<Point> to = record.to.exists() ? place_of(record.to) : from;
    if (!from || !to) continue;
    if (effects_.size() == kMaxWaitingEffects) effects_.pop_front();
    effects_.push_back({tick, record.ticks, record.kind, record.from.unit, record.to.unit,
                        cells(from->x), cells(from->y), cells(from->height), record.to.exists(),
                        cells(to->x), cells(to->y), cells(to->height), record.values});
  }
  return true;
}

void EffectQueue::take(std::vector<Effect>& effects) {
  effects.assign(effects_.begin(), effects_.end());
  effects_.clear();
}

}  // namespace tickmarch::net
