#include "tickmarch/server/game/replay/spool.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace tickmarch::server {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kSyncInterval{1};

}  // namespace

struct Spool::Shared {
  using Lock = std::unique_lock<std::mutex>;

  std::unique_ptr<Sink> sink;
  SpoolSettings settings;
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Buffer> queue;
  std::size_t queued_bytes = 0;
  std::optional<Clock::time_point> busy_since;
  bool closing = false, abandoned = false;
  SpoolHealth health;

  void fault(std::string why, bool loses) {
    ++health.faults;
    if (!health.lost) health.trouble = std::move(why);
    health.lost |= loses;
  }

  template <class Call>
  auto unlocked(Lock& lock, Call call) {
    busy_since = Clock::now();
    lock.unlock();
    auto result = call();
    lock.lock();
    busy_since.reset();
    return result;
  }

  bool write_all(Lock& lock, Bytes bytes) {
    while (!bytes.empty()) {
      const Result<std::size_t> written = unlocked(lock, [&] { return sink->write(bytes); });
      if (written) {
        bytes = bytes.subspan(*written);
        continue;
      }
      const bool final = !settings.live || abandoned;
      fault(written.error(), final);
      if (final) return false;
      changed.wait_for(lock, settings.retry_interval, [&] { return abandoned; });
    }
    return true;
  }

  void sync(Lock& lock) {
    const Result<void> synced = unlocked(lock, [&] { return sink->sync(); });
    if (!synced) fault(synced.error(), true);
  }

  void run() {
    Lock lock(mutex);
    for (Clock::time_point synced = Clock::now();;) {
      changed.wait(lock, [&] { return closing || !queue.empty(); });
      if (queue.empty() || !write_all(lock, queue.front())) break;
      queued_bytes -= queue.front().size();
      queue.pop_front();
      changed.notify_all();
      if (!queue.empty()) continue;
      if (!health.lost) health.trouble.clear();
      if (Clock::now() - synced < kSyncInterval) continue;
      sync(lock);
      synced = Clock::now();
    }
    sync(lock);
    sink.reset();
    queue.clear();
    health.closed = true;
    changed.notify_all();
  }
};

Spool::Spool(std::unique_ptr<Sink> sink, SpoolSettings settings)
    : shared_(std::make_shared<Shared>()) {
  shared_->sink = std::move(sink);
  shared_->settings = settings;
  thread_ = std::thread([shared = shared_] { shared->run(); });
}

Spool::~Spool() {
  Shared::Lock lock(shared_->mutex);
  shared_->closing = shared_->abandoned = true;
  shared_->changed.notify_all();
  const bool closed = shared_->health.closed;
  lock.unlock();
  closed ? thread_.join() : thread_.detach();
}

bool Spool::append(Buffer bytes) {
  Shared& shared = *shared_;
  Shared::Lock lock(shared.mutex);
  const auto has_room = [&] { return shared.queued_bytes < shared.settings.max_queued_bytes; };
  if (!shared.settings.live) {
    shared.changed.wait(lock, [&] { return has_room() || shared.health.closed; });
  }
  if (shared.health.closed) return false;
  if (!has_room()) {
    shared.fault("the disk is too far behind, so part of the replay was dropped", true);
    return false;
  }
  const bool slow =
      shared.busy_since && Clock::now() - *shared.busy_since >= shared.settings.slow_after;
  if (slow && shared.settings.live) shared.fault("the disk is slow", false);
  shared.queued_bytes += bytes.size();
  shared.queue.push_back(std::move(bytes));
  shared.changed.notify_all();
  return true;
}

void Spool::report_loss(std::string why) {
  const Shared::Lock lock(shared_->mutex);
  shared_->fault(std::move(why), true);
}

void Spool::close() {
  const Shared::Lock lock(shared_->mutex);
  shared_->closing = true;
  shared_->changed.notify_all();
}

bool Spool::wait_until_closed(std::chrono::milliseconds timeout) const {
  Shared::Lock lock(shared_->mutex);
  return shared_->changed.wait_for(lock, timeout, [&] { return shared_->health.closed; });
}

SpoolHealth Spool::health() const {
  const Shared::Lock lock(shared_->mutex);
  return shared_->health;
}

}  // namespace tickmarch::server
