#include "tickmarch/net/replication/replicator.h"

#include <algorithm>
#include <utility>

namespace tickmarch::net {
namespace {

// The share of its quota that each queue, and the shared batches, leave to the queues below.
constexpr double kReservedShare = 0.25;
constexpr double kReservedShareInSync = 0.75;  // what the shared batches leave to a joiner
// The share of what the units leave that effects may take. The rest stays for the units' next
// frame.
constexpr double kEffectsShare = 0.5;
constexpr double kTypicalRecordBytes = 8;
// How many slots' priorities are reviewed in a round: after the camera has moved, and otherwise.
constexpr std::uint32_t kFastReview = 32768, kSlowReview = 4096;

}  // namespace

Replicator::Replicator(const ReplicatedView& view)
    : view_(view), frames_seen_(view.frames()), tick_seen_(view.tick()) {
  for (std::uint32_t slot = 0; slot < view.size(); ++slot) {
    if (view.identity(slot).present()) unconfirmed_.insert(slot);
  }
  queues_[Unsynced].slots = needs_full_state_ = unconfirmed_;
}

double Replicator::begin_round(double quota_bytes, const Interest& interest) {
  review_priorities(interest);
  const auto batch_bytes = static_cast<double>(view_.batch_bytes());
  const double share = queues_[Unsynced].slots.empty() ? kReservedShare : kReservedShareInSync;
  effects_ = has_new_frame() ? view_.effect_batches() : decltype(effects_)();
  take_frame(batch_bytes <=
             quota_bytes - std::min(quota_bytes * share, stale_units() * kTypicalRecordBytes));
  const double shared_bytes = shared_.empty() ? 0 : batch_bytes;
  const double unit_bytes = shared_bytes + stale_units() * kTypicalRecordBytes;
  const double effect_bytes = take_effects((quota_bytes - unit_bytes) * kEffectsShare);
  quota_bytes_ = quota_bytes - shared_bytes - effect_bytes;
  serve_from(0);
  return std::min(quota_bytes, unit_bytes + effect_bytes);
}

// Leaves out the round's effects that do not fit, and returns the size of the rest.
double Replicator::take_effects(double spare_bytes) {
  std::size_t count = 0, bytes = 0;
  while (count < effects_.size() &&
         static_cast<double>(bytes + effects_[count].size()) <= spare_bytes) {
    bytes += effects_[count++].size();
  }
  effects_ = effects_.first(count);
  return static_cast<double>(bytes);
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
        for (const std::uint32_t slot : batch.slots) mark_stale(slot, batch.contents);
      }
    }
  } else if (has_new_frame()) {
    for (std::uint32_t slot = 0; slot < view_.size(); ++slot) {
      for (const Contents contents : {kMotion, kFields, kStatus}) {
        if (view_.is_superseded(slot, contents, tick_seen_)) mark_stale(slot, contents);
      }
    }
  }
  frames_seen_ = view_.frames();
  tick_seen_ = view_.tick();
}

void Replicator::mark_stale(std::uint32_t slot, Contents contents) {
  if (contents != kMotion) (contents == kStatus ? needs_status_ : needs_full_state_).insert(slot);
  const Priority priority = priority_of(slot);
  if (queues_[priority].slots.contains(slot)) return;
  for (Queue& queue : queues_) queue.slots.erase(slot);
  queues_[priority].slots.insert(slot);
}

Replicator::Priority Replicator::priority_of(std::uint32_t slot) const {
  if (unconfirmed_.contains(slot) && needs_full_state_.contains(slot)) return Unsynced;
  const Identity identity = view_.identity(slot);
  if (!identity.present()) return InCamera;  // cheap to send, and a ghost unit misleads
  const Point position = view_.keyframe(slot).at(view_.tick());
  const Area camera = interest_.camera;
  const std::int64_t x = std::int64_t{position.x / kCellSize} - camera.x;
  const std::int64_t y = std::int64_t{position.y / kCellSize} - camera.y;
  if (x >= 0 && y >= 0 && x < camera.width && y < camera.height) return InCamera;
  return identity.player == interest_.player ? Own : Other;
}

// A unit gets its priority when it becomes stale, but it or the camera may move while it waits. So
// each round reviews some of the slots, which bounds its cost however many units are stale.
void Replicator::review_priorities(const Interest& interest) {
  if (std::exchange(interest_, interest) != interest) unreviewed_ = view_.size();
  if (unreviewed_ == 0 && interest.camera.width <= 0) return;
  const std::uint32_t first = review_cursor_;
  const std::uint32_t end =
      std::min(view_.size(), first + (unreviewed_ > 0 ? kFastReview : kSlowReview));
  for (const Priority priority : {InCamera, Own, Other}) {
    const SlotSet& slots = queues_[priority].slots;
    for (std::uint32_t slot = slots.next(first); slot < end; slot = slots.next(slot + 1)) {
      mark_stale(slot, kMotion);
    }
  }
  unreviewed_ -= std::min(unreviewed_, end - first);
  review_cursor_ = end == view_.size() ? 0 : end;
}

// The units in this queue and those below it.
std::uint32_t Replicator::stale_from(std::size_t priority) const {
  std::uint32_t count = 0;
  for (const Queue& queue : std::span(queues_).subspan(priority)) count += queue.slots.size();
  return count;
}

// Turns to the first queue from there on that has units, or ends the round.
void Replicator::serve_from(std::size_t priority) {
  serving_ = quota_bytes_ > 0 ? priority : queues_.size();
  while (serving_ < queues_.size() && queues_[serving_].slots.empty()) ++serving_;
  if (serving_ == queues_.size()) return;
  reserved_bytes_ =
      std::min(quota_bytes_ * kReservedShare, stale_from(serving_ + 1) * kTypicalRecordBytes);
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
    const Bytes bytes = batch.bytes;
    if (bytes_.size() + bytes.size() > room) break;
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    const std::size_t first = sent.entries.size();
    sent.entries.resize(first + batch.slots.size());
    std::ranges::transform(batch.slots, sent.entries.data() + first, [&](std::uint32_t slot) {
      return Entry{slot & (kMaxUnits - 1), batch.contents};
    });
  }
  for (bool fits = shared_.empty(); fits && has_stale_to_send();)
    fits = send_stale(room - bytes_.size(), sent);
  // They come last, since a client needs their units.
  for (; shared_.empty() && !has_stale_to_send() && !effects_.empty();
       effects_ = effects_.subspan(1)) {
    if (bytes_.size() + effects_.front().size() > room) break;
    bytes_.insert(bytes_.end(), effects_.front().begin(), effects_.front().end());
  }

  if (!sent.entries.empty()) ++in_flight_;
  return bytes_;
}

// Sends units of the queue that is being served, up to the last slot at most, since slots must rise
// within a batch. Returns false if the packet is full.
bool Replicator::send_stale(std::size_t room, SentUnits& sent) {
  Queue& queue = queues_[serving_];
  const Contents flags = kAges | view_.height_flag();
  BatchWriter full(kFullState | flags, view_.tick()), motion(kMotion | flags, view_.tick());
  BatchWriter status(kStatus, view_.tick());
  const auto size = [&] { return full.size() + motion.size() + status.size(); };
  const auto has_quota = [&] {
    return static_cast<double>(size()) < quota_bytes_ - reserved_bytes_;
  };
  const auto add = [&](BatchWriter& writer, const UnitRecord& record) {
    return writer.add(record, room - size() + writer.size());
  };
  bool fits = true;
  std::uint32_t slot = queue.slots.next(queue.cursor);
  for (; slot != SlotSet::kNone && has_quota(); slot = queue.slots.next(slot + 1)) {
    const UnitRecord record = view_.record(slot);
    // An empty slot has no motion to tell.
    const bool is_full = needs_full_state_.contains(slot) || !record.identity.present();
    // An identity stands for a status of zeros, so any other goes in the same packet.
    const bool with_status = is_full ? record.status != StatusRow{} : needs_status_.contains(slot);
    fits = (!with_status || add(status, record)) && add(is_full ? full : motion, record);
    if (!fits) break;
    queue.slots.erase(slot);
    needs_full_state_.erase(slot);
    needs_status_.erase(slot);
    sent.entries.push_back({slot & (kMaxUnits - 1), is_full ? kFullState : kMotion});
    if (with_status && !is_full) sent.entries.push_back({slot & (kMaxUnits - 1), kStatus});
  }
  queue.cursor = slot == SlotSet::kNone ? 0 : slot;
  full.finish(bytes_);
  motion.finish(bytes_);
  status.finish(bytes_);
  quota_bytes_ -= static_cast<double>(size());
  if (queue.slots.empty() || quota_bytes_ <= reserved_bytes_) serve_from(serving_ + 1);
  return fits;
}

void Replicator::settle(std::uint64_t packet_number, bool delivered) {
  const std::span flying = std::span(sent_).first(in_flight_);
  const auto sent = std::ranges::find(flying, packet_number, &SentUnits::packet_number);
  if (sent == flying.end()) return;
  if (!delivered) {
    for (const Entry entry : sent->entries) {
      if (view_.is_superseded(entry.slot, entry.contents, sent->tick)) continue;
      mark_stale(entry.slot, entry.contents);
    }
  } else if (!unconfirmed_.empty()) {
    for (const Entry entry : sent->entries) {
      if (entry.contents == kFullState) unconfirmed_.erase(entry.slot);
    }
  }
  std::iter_swap(sent, flying.begin() + static_cast<std::ptrdiff_t>(--in_flight_));
}

}  // namespace tickmarch::net
