#include "tickmarch/net/replication/replicator.h"

#include <algorithm>

namespace tickmarch::net {
namespace {

// Of the quota, what is kept for stale units in general, however much else there is.
constexpr double kGeneralShare = 0.25;
constexpr double kTypicalRecordBytes = 8;

}  // namespace

Watcher::Watcher(const View& view)
    : view_(view), frames_seen_(view.frames()), tick_seen_(view.tick()) {
  for (std::uint32_t slot = 0; slot < view.size(); ++slot) {
    if (view.identity(slot).present()) stale_.insert(slot);
  }
  unconfirmed_ = stale_;
}

double Watcher::begin_round(double quota_bytes, const Interest& interest) {
  interest_ = interest;
  const auto batch_bytes = static_cast<double>(view_.batch_bytes());
  take_frame(batch_bytes <= quota_bytes * (stale_.empty() ? 1 : 1 - kGeneralShare));
  const double shared_bytes = shared_.empty() ? 0 : batch_bytes;

  quota_bytes_ = quota_bytes - shared_bytes;
  const bool has_interest = interest.player != 0 || interest.camera.width > 0;
  urgent_.slots_left = has_interest ? view_.size() : 0;
  urgent_.keeps_bytes = quota_bytes_ * kGeneralShare;
  general_.slots_left = view_.size();
  return std::min(quota_bytes, shared_bytes + stale_.size() * kTypicalRecordBytes);
}

void Watcher::take_frame(bool can_share) {
  shared_ = {};
  if (view_.frames() == frames_seen_ + 1) {
    if (can_share) {
      shared_ = view_.batches();
    } else {
      for (const View::Batch& batch : view_.batches()) {
        for (const std::uint32_t slot : batch.slots) stale_.insert(slot);
      }
    }
  } else if (view_.frames() != frames_seen_) {
    for (std::uint32_t slot = 0; slot < view_.size(); ++slot) {
      if (view_.changed_after(slot, tick_seen_)) stale_.insert(slot);
    }
  }
  frames_seen_ = view_.frames();
  tick_seen_ = view_.tick();
}

bool Watcher::has_more(const Sweep& sweep) const {
  return !stale_.empty() && sweep.slots_left > 0 && quota_bytes_ > std::max(0.0, sweep.keeps_bytes);
}

bool Watcher::has_more() const {
  return !shared_.empty() || has_more(urgent_) || has_more(general_);
}

Bytes Watcher::fill(std::uint64_t packet_number, std::size_t room) {
  if (in_flight_ == cargoes_.size()) cargoes_.emplace_back();
  Cargo& cargo = cargoes_[in_flight_];
  cargo.packet_number = packet_number;
  cargo.tick = view_.tick();
  cargo.entries.clear();
  bytes_.clear();

  for (; !shared_.empty(); shared_ = shared_.subspan(1)) {
    const View::Batch& batch = shared_.front();
    const Bytes bytes = view_.bytes_of(batch);
    if (bytes_.size() + bytes.size() > room) break;
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    const std::size_t first = cargo.entries.size();
    cargo.entries.resize(first + batch.slots.size());
    std::ranges::transform(batch.slots, cargo.entries.data() + first, [&](std::uint32_t slot) {
      return Entry{slot & (kMaxUnits - 1), batch.contents};
    });
  }
  if (shared_.empty() && run(urgent_, true, room, cargo)) run(general_, false, room, cargo);

  if (!cargo.entries.empty()) ++in_flight_;
  return bytes_;
}

bool Watcher::run(Sweep& sweep, bool only_urgent, std::size_t room, Cargo& cargo) {
  bool fits = true;
  while (fits && has_more(sweep)) {
    // Slots rise within a batch, so going round starts another.
    if (sweep.cursor >= view_.size()) sweep.cursor = 0;
    const std::uint32_t start = sweep.cursor;
    const std::uint32_t end = std::min(view_.size(), start + sweep.slots_left);
    const double limit_bytes = quota_bytes_ - sweep.keeps_bytes;
    BatchWriter writer(bytes_, room, kWhole | kAges | view_.extras(), view_.tick());
    std::uint32_t slot = stale_.next(start);
    for (; slot < end && static_cast<double>(writer.size()) < limit_bytes;
         slot = stale_.next(slot + 1)) {
      if (only_urgent && !is_urgent(slot)) continue;
      fits = writer.add(view_.record(slot));
      if (!fits) break;
      stale_.erase(slot);
      cargo.entries.push_back({slot & (kMaxUnits - 1), kWhole});
    }
    quota_bytes_ -= static_cast<double>(writer.size());
    writer.finish();
    sweep.cursor = std::min(slot, end);
    sweep.slots_left -= sweep.cursor - start;
  }
  return fits;
}

bool Watcher::is_urgent(std::uint32_t slot) const {
  const Record record = view_.record(slot);
  if (!record.identity.present()) return true;  // a death is small, and a ghost misleads
  if (record.identity.player == interest_.player) return true;
  const Point place = record.keyframe.at(view_.tick());
  const std::int64_t x = std::int64_t{place.x / kCellSize} - interest_.camera.x;
  const std::int64_t y = std::int64_t{place.y / kCellSize} - interest_.camera.y;
  return x >= 0 && y >= 0 && x < interest_.camera.width && y < interest_.camera.height;
}

void Watcher::settle(std::uint64_t packet_number, bool delivered) {
  const std::span flying = std::span(cargoes_).first(in_flight_);
  const auto cargo = std::ranges::find(flying, packet_number, &Cargo::packet_number);
  if (cargo == flying.end()) return;
  if (!delivered) {
    for (const Entry entry : cargo->entries) {
      if (!view_.is_superseded(entry.slot, entry.contents, cargo->tick)) stale_.insert(entry.slot);
    }
  } else if (!unconfirmed_.empty()) {
    for (const Entry entry : cargo->entries) {
      if (entry.contents == kWhole) unconfirmed_.erase(entry.slot);
    }
  }
  std::iter_swap(cargo, flying.begin() + static_cast<std::ptrdiff_t>(--in_flight_));
}

bool Watcher::is_current() const {
  return stale_.empty() && in_flight_ == 0 && frames_seen_ == view_.frames();
}

}  // namespace tickmarch::net
