// The prepared maps of a server, so that each is prepared once for all the matches on it. Any
// number of threads may use it at once.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <stop_token>
#include <vector>

#include "tickmarch/sim/world/prepared_map.h"

namespace tickmarch::server {

class MapCache {
 public:
  using Map = std::shared_ptr<const sim::PreparedMap>;

  // A map's size is its cells times its profiles. This much takes about 300 MB on game maps.
  static constexpr std::size_t kMaxIdleSize = std::size_t{1} << 24;

  // Each get() drops the maps that nobody uses, the longest unwanted first, until they are within
  // `max_idle_size`.
  explicit MapCache(std::size_t max_idle_size = kMaxIdleSize) : max_idle_size_(max_idle_size) {}

  // Prepares the map if it is not here, or waits for the thread that is preparing it.
  Result<Map> get(const sim::Setup& setup, sim::ThreadPool& threads);
  // For a later get(). It returns at once if another thread is preparing the map.
  void prepare_ahead(const sim::Setup& setup, sim::ThreadPool& threads);
  // Makes every preparation fail, those under way and all later ones.
  void cancel() { stop_.request_stop(); }

 private:
  struct Entry {
    Map map;
    std::size_t size;
  };

  bool is_preparing(const sim::Setup& setup) const;
  Result<Map> find_or_prepare(const sim::Setup& setup, sim::ThreadPool& threads, bool waits);
  Result<Map> prepare(const sim::Setup& setup, sim::ThreadPool& threads,
                      std::unique_lock<std::mutex>& lock);
  std::vector<Entry> take_excess();

  const std::size_t max_idle_size_;
  std::stop_source stop_;
  std::mutex mutex_;  // for the members below
  std::condition_variable prepared_;
  std::vector<Entry> entries_;  // the most recently wanted first
  std::vector<const sim::MapKey*> preparing_;
};

}  // namespace tickmarch::server
