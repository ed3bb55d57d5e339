#include "tickmarch/server/game/match/map_cache.h"

#include <algorithm>
#include <exception>
#include <utility>

namespace tickmarch::server {

Result<MapCache::Map> MapCache::get(const sim::Setup& setup, sim::ThreadPool& threads) {
  return find_or_prepare(setup, threads, true);
}

void MapCache::prepare_ahead(const sim::Setup& setup, sim::ThreadPool& threads) {
  (void)find_or_prepare(setup, threads, false);
}

bool MapCache::is_preparing(const sim::Setup& setup) const {
  return std::ranges::any_of(preparing_, [&](const sim::MapKey* key) { return key->fits(setup); });
}

Result<MapCache::Map> MapCache::find_or_prepare(const sim::Setup& setup, sim::ThreadPool& threads,
                                                bool waits) {
  if (Result<void> valid = sim::validate(setup); !valid) return fail(valid.error());
  std::vector<Entry> dropped;  // freed after the lock is released, since that takes a while
  std::unique_lock lock(mutex_);
  if (!waits && is_preparing(setup)) return nullptr;
  prepared_.wait(lock, [&] { return !is_preparing(setup); });
  const auto found =
      std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.map->fits(setup); });
  Result<Map> map;
  if (found != entries_.end()) {
    map = found->map;
    std::rotate(entries_.begin(), found, found + 1);
  } else {
    map = prepare(setup, threads, lock);
  }
  dropped = take_excess();
  return map;
}

Result<MapCache::Map> MapCache::prepare(const sim::Setup& setup, sim::ThreadPool& threads,
                                        std::unique_lock<std::mutex>& lock) {
  const sim::MapKey key(setup);
  preparing_.push_back(&key);
  lock.unlock();
  Result<Map> map;
  std::exception_ptr thrown;
  try {
    map = sim::PreparedMap::prepare(setup, threads, stop_.get_token());
  } catch (...) {
    thrown = std::current_exception();
  }
  lock.lock();
  std::erase(preparing_, &key);
  prepared_.notify_all();
  if (thrown) std::rethrow_exception(thrown);
  if (map) {
    // Even with no profiles, it holds the cells.
    const std::size_t profiles = std::max<std::size_t>(sim::profiles_of(setup).size(), 1);
    entries_.insert(entries_.begin(), {*map, setup.map.terrain.cells().size() * profiles});
  }
  return map;
}

std::vector<MapCache::Entry> MapCache::take_excess() {
  std::vector<Entry> excess;
  std::size_t idle_size = 0;
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const bool idle = entry->map.use_count() == 1;
    idle_size += idle ? entry->size : 0;
    if (idle && idle_size > max_idle_size_) {
      excess.push_back(*entry);
      entry = entries_.erase(entry);
    } else {
      ++entry;
    }
  }
  return excess;
}

}  // namespace tickmarch::server
