#include "tickmarch/server/game/replay/spool.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

namespace tickmarch::server {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kSyncInterval{1};

}  // namespace

// At most one task of a spool is posted or running, so the sink is used by one thread at a time.
struct Spool::Shared : std::enable_shared_from_this<Shared> {
  using Lock = std::unique_lock<std::mutex>;

  std::unique_ptr<Sink> sink;
  SpoolSettings settings;
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Buffer> queue;
  std::size_t queued_bytes = 0;
  std::size_t front_written = 0;  // bytes of the queue's first buffer
  // Since when it has waited for a thread, or for one call of the sink.
  std::optional<Clock::time_point> busy_since;
  Clock::time_point synced;
  bool has_task = false, closing = false, abandoned = false;
  SpoolHealth health;

  void fault(std::string why, bool loses) {
    ++health.faults;
    if (!health.lost) health.trouble = std::move(why);
    health.lost |= loses;
  }

  template <class Call>
  auto unlocked(Lock& lock, Call call) {
    if (!settings.threadless) busy_since = Clock::now();
    lock.unlock();
    decltype(call()) result;
    try {
      result = call();
    } catch (const std::bad_alloc&) {
      result = fail("out of memory");
    }
    lock.lock();
    busy_since.reset();
    return result;
  }

  Result<void> write_queue(Lock& lock) {
    while (!queue.empty()) {
      const Bytes rest = Bytes(queue.front()).subspan(front_written);
      const Result<std::size_t> written = unlocked(lock, [&] { return sink->write(rest); });
      if (!written) return fail(written.error());
      front_written += *written;
      if (*written < rest.size()) continue;
      queued_bytes -= std::exchange(front_written, 0);
      queue.pop_front();
      changed.notify_all();
    }
    return {};
  }

  void sync(Lock& lock) {
    const Result<void> done = unlocked(lock, [&] { return sink->sync(); });
    if (!done) fault(done.error(), true);
    if (!settings.threadless) synced = Clock::now();
  }

  // If it fails, the next append() or close() tries again.
  void schedule(Lock& lock, std::chrono::milliseconds delay = {}) {
    if (has_task || health.closed) return;
    if (settings.threadless) return run(lock);
    try {
      settings.threads.writers->post(
          [self = shared_from_this()] {
            Lock own(self->mutex);
            self->run(own);
          },
          delay);
      has_task = true;
      busy_since = Clock::now() + delay;
    } catch (const std::bad_alloc&) {
      fault("out of memory", false);
    }
  }

  void run(Lock& lock) {
    busy_since.reset();
    const Result<void> written = write_queue(lock);
    const bool gives_up = !written && (!settings.live || settings.threadless || abandoned);
    if (!written) fault(written.error(), gives_up);
    if (written && !health.lost) health.trouble.clear();
    if (gives_up || (written && closing)) {
      sync(lock);
      sink.reset();
      queue.clear();
      health.closed = true;
      return changed.notify_all();
    }
    if (written && !settings.threadless && Clock::now() - synced >= kSyncInterval) sync(lock);
    has_task = false;
    if (!written) return schedule(lock, settings.retry_interval);
    if (closing || !queue.empty()) schedule(lock);
  }
};

Spool::Spool(std::unique_ptr<Sink> sink, SpoolSettings settings)
    : shared_(std::make_shared<Shared>()) {
  if (!settings.threadless) {
    if (!settings.threads.writers) settings.threads.writers = std::make_shared<TaskQueue>(1);
    shared_->synced = Clock::now();
  }
  shared_->sink = std::move(sink);
  shared_->settings = std::move(settings);
}

Spool::~Spool() {
  Shared::Lock lock(shared_->mutex);
  shared_->closing = shared_->abandoned = true;
  shared_->schedule(lock);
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
  shared.queued_bytes += shared.queue.emplace_back(std::move(bytes)).size();
  shared.schedule(lock);
  return true;
}

void Spool::report_loss(std::string why) {
  const Shared::Lock lock(shared_->mutex);
  shared_->fault(std::move(why), true);
}

void Spool::close() {
  Shared::Lock lock(shared_->mutex);
  shared_->closing = true;
  shared_->schedule(lock);
}

bool Spool::wait_until_closed(std::chrono::milliseconds timeout) const {
  Shared::Lock lock(shared_->mutex);
  if (shared_->settings.threadless) return shared_->health.closed;
  return shared_->changed.wait_for(lock, timeout, [&] { return shared_->health.closed; });
}

SpoolHealth Spool::health() const {
  const Shared::Lock lock(shared_->mutex);
  return shared_->health;
}

}  // namespace tickmarch::server
