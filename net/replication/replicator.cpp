#include "tickmarch/net/replication/replicator.h"

#include <algorithm>

namespace tickmarch::net {
namespace {

// The share of the quota that is reserved for the round robin over all stale units.
constexpr double kGeneralShare = 0.25;
constexpr double kTypicalRecordBytes = 8;

}  // namespace

Replicator::Replicator(const ReplicatedView& view)
    : view_(view), frames_seen_(view.frames()), tick_seen_(view.tick()) {
  for (std::uint32_t slot = 0; slot < view.size(); ++slot) {
    if (view.identity(slot).present()) stale_.insert(slot);
  }
  unconfirmed_ = stale_;
}

double Replicator::begin_round(double quota_bytes, const Interest& interest) {
  interest_ = interest;
  const auto batch_bytes = static_cast<double>(view_.batch_bytes());
  take_frame(batch_bytes <= quota_bytes * (stale_.empty() ? 1 : 1 - kGeneralShare));
  const double shared_bytes = shared_.empty() ? 0 : batch_bytes;

  quota_bytes_ = quota_bytes - shared_bytes;
  const bool has_interest = interest.player != 0 || interest.camera.width > 0;
  urgent_.slots_left = has_interest ? view_.size() : 0;
  urgent_.reserved_bytes = quota_bytes_ * kGeneralShare;
  general_.slots_left = view_.size();
  return std::min(quota_bytes, shared_bytes + stale_.size() * kTypicalRecordBytes);
}

// Forwards the new frame's batches if it can. Otherwise, or if frames were missed, marks the units
// that changed as stale.
void Replicator::take_frame(bool can_share) {
  shared_ = {};
  if (view_.frames() == frames_seen_ + 1) {
    if (can_share) {
      shared_ = view_.batches();
    } else {
      for (const ReplicatedView::Batch& batch : view_.batches()) {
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

bool Replicator::has_more(const Sweep& sweep) const {
  return !stale_.empty() && sweep.slots_left > 0 &&
         quota_bytes_ > std::max(0.0, sweep.reserved_bytes);
}

bool Replicator::has_more() const {
  return !shared_.empty() || has_more(urgent_) || has_more(general_);
}

Bytes Replicator::fill(std::uint64_t packet_number, std::size_t room) {
  if (in_flight_ == sent_.size()) sent_.emplace_back();
  SentUnits& sent = sent_[in_flight_];
  sent.packet_number = packet_number;
  sent.tick = view_.tick();
  sent.entries.clear();
  bytes_.clear();

  for (; !shared_.empty(); shared_ = shared_.subspan(1)) {
    const ReplicatedView::Batch& batch = shared_.front();
    const Bytes bytes = view_.bytes_of(batch);
    if (bytes_.size() + bytes.size() > room) break;
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    const std::size_t first = sent.entries.size();
    sent.entries.resize(first + batch.slots.size());
    std::ranges::transform(batch.slots, sent.entries.data() + first, [&](std::uint32_t slot) {
      return Entry{slot & (kMaxUnits - 1), batch.contents};
    });
  }
  if (shared_.empty() && run(urgent_, true, room, sent)) run(general_, false, room, sent);

  if (!sent.entries.empty()) ++in_flight_;
  return bytes_;
}

bool Replicator::run(Sweep& sweep, bool only_urgent, std::size_t room, SentUnits& sent) {
  bool fits = true;
  while (fits && has_more(sweep)) {
    // Slots must rise within a batch, so wrapping round starts another.
    if (sweep.cursor >= view_.size()) sweep.cursor = 0;
    const std::uint32_t start = sweep.cursor;
    const std::uint32_t end = std::min(view_.size(), start + sweep.slots_left);
    const double limit_bytes = quota_bytes_ - sweep.reserved_bytes;
    BatchWriter writer(bytes_, room, kFullState | kAges | view_.height_flag(), view_.tick());
    std::uint32_t slot = stale_.next(start);
    for (; slot < end && static_cast<double>(writer.size()) < limit_bytes;
         slot = stale_.next(slot + 1)) {
      if (only_urgent && !is_urgent(slot)) continue;
      fits = writer.add(view_.record(slot));
      if (!fits) break;
      stale_.erase(slot);
      sent.entries.push_back({slot & (kMaxUnits - 1), kFullState});
    }
    quota_bytes_ -= static_cast<double>(writer.size());
    writer.finish();
    sweep.cursor = std::min(slot, end);
    sweep.slots_left -= sweep.cursor - start;
  }
  return fits;
}

bool Replicator::is_urgent(std::uint32_t slot) const {
  const UnitRecord record = view_.record(slot);
  if (!record.identity.present()) return true;  // cheap to send, and a ghost unit misleads
  if (record.identity.player == interest_.player) return true;
  const Point position = record.keyframe.at(view_.tick());
  const std::int64_t x = std::int64_t{position.x / kCellSize} - interest_.camera.x;
  const std::int64_t y = std::int64_t{position.y / kCellSize} - interest_.camera.y;
  return x >= 0 && y >= 0 && x < interest_.camera.width && y < interest_.camera.height;
}

void Replicator::settle(std::uint64_t packet_number, bool delivered) {
  const std::span flying = std::span(sent_).first(in_flight_);
  const auto sent = std::ranges::find(flying, packet_number, &SentUnits::packet_number);
  if (sent == flying.end()) return;
  if (!delivered) {
    for (const Entry entry : sent->entries) {
      if (!view_.is_superseded(entry.slot, entry.contents, sent->tick)) stale_.insert(entry.slot);
    }
  } else if (!unconfirmed_.empty()) {
    for (const Entry entry : sent->entries) {
      if (entry.contents == kFullState) unconfirmed_.erase(entry.slot);
    }
  }
  std::iter_swap(sent, flying.begin() + static_cast<std::ptrdiff_t>(--in_flight_));
}

bool Replicator::is_current() const {
  return stale_.empty() && in_flight_ == 0 && frames_seen_ == view_.frames();
}

}  // namespace tickmarch::net
