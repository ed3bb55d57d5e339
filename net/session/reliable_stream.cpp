#include "tickmarch/net/session/reliable_stream.h"

#include <algorithm>
#include <utility>

namespace tickmarch::net {
namespace {

// A small fragment is sent a few times without waiting for its ack, so that a lost order costs one
// tick rather than a round trip.
constexpr std::size_t kEagerBytes = 256;
constexpr int kEagerSends = 3;
constexpr Duration kEagerInterval = std::chrono::milliseconds(45);

constexpr std::size_t kSizeBytes = 4;

}  // namespace

void StreamSender::post(EncodedMessage message) {
  posted_bytes_ += message->size();
  waiting_.push_back(std::move(message));
}

std::size_t StreamSender::fill(Time now, Duration resend_after, std::size_t room,
                               std::vector<Fragment>& out) {
  std::size_t used = 0;
  for (std::uint32_t i = 0; out.size() < kMaxFragmentsInPacket; ++i) {
    if (i == window_.size()) {
      if (!can_cut()) break;
      cut(now);
    }
    InFlight& fragment = window_[i];
    if (fragment.acknowledged || fragment.due > now) continue;
    const std::size_t size = fragment.bytes.size() + kFragmentOverheadBytes;
    if (used + size > room) break;
    used += size;
    const bool eager = ++fragment.sends < kEagerSends && fragment.bytes.size() <= kEagerBytes;
    fragment.due = now + (eager ? kEagerInterval : resend_after);
    out.push_back({first_index_ + i, fragment.bytes});
  }
  return used;
}

void StreamSender::cut(Time now) {
  std::vector<std::uint8_t> bytes;
  while (!waiting_.empty() && bytes.size() < kMaxFragmentBytes) {
    const Bytes rest = Bytes(*waiting_.front()).subspan(cut_bytes_);
    const Bytes part = rest.first(std::min(rest.size(), kMaxFragmentBytes - bytes.size()));
    bytes.insert(bytes.end(), part.begin(), part.end());
    cut_bytes_ += part.size();
    if (part.size() == rest.size()) {
      waiting_.pop_front();
      cut_bytes_ = 0;
    }
  }
  window_.push_back({std::move(bytes), now});
}

void StreamSender::acknowledge(std::uint32_t index) {
  if (index - first_index_ < window_.size()) window_[index - first_index_].acknowledged = true;
  for (; !window_.empty() && window_.front().acknowledged; window_.pop_front(), ++first_index_) {
    delivered_bytes_ += window_.front().bytes.size();
  }
}

bool StreamSender::has_due(Time now) const {
  return can_cut() || std::ranges::any_of(window_, [&](const InFlight& fragment) {
           return !fragment.acknowledged && fragment.due <= now;
         });
}

bool StreamReceiver::add(const Fragment& fragment) {
  const auto ahead = static_cast<std::int32_t>(fragment.index - next_index_);
  if (ahead < 0) return true;
  if (ahead >= static_cast<std::int32_t>(kStreamWindow)) return false;
  early_[fragment.index % kStreamWindow].assign(fragment.bytes.begin(), fragment.bytes.end());
  for (; !early_[next_index_ % kStreamWindow].empty(); ++next_index_) {
    const auto bytes = std::exchange(early_[next_index_ % kStreamWindow], {});
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }
  return true;
}

Result<std::optional<Message>> StreamReceiver::next(std::size_t max_bytes) {
  const Bytes rest = Bytes(bytes_).subspan(taken_);
  const std::uint64_t size = kSizeBytes + std::uint64_t{ByteReader(rest).number<std::uint32_t>()};
  if (size > max_bytes) return failure("a message is too long");
  if (rest.size() < size) {
    bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(taken_));
    taken_ = 0;
    return std::nullopt;
  }
  taken_ += size;
  const Bytes whole = rest.first(size);
  auto message = decode(std::vector(whole.begin(), whole.end()));  // the copy is aligned
  if (!message) return failure("a message is malformed");
  return message;
}

}  // namespace tickmarch::net
