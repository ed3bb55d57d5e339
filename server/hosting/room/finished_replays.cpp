#include "tickmarch/server/hosting/room/finished_replays.h"

#include <fmt/core.h>

#include "tickmarch/net/transport/crypto.h"

namespace tickmarch::server {
namespace {

constexpr std::size_t kMaxListedReplays = 1024;

}  // namespace

std::string FinishedReplays::add(std::filesystem::path file, std::weak_ptr<Recorder> recorder) {
  std::string id = fmt::format("{:016x}{:016x}", net::random_number(), net::random_number());
  const std::lock_guard lock(mutex_);
  if (entries_.size() == kMaxListedReplays) entries_.pop_front();
  entries_.push_back({id, std::move(file), std::move(recorder)});
  return id;
}

std::optional<FinishedReplays::Replay> FinishedReplays::find(std::string_view id) const {
  const std::lock_guard lock(mutex_);
  for (const Entry& entry : entries_) {
    if (net::secure_equal(net::bytes_of(entry.id), net::bytes_of(id))) {
      return Replay{entry.file, entry.recorder.expired()};
    }
  }
  return {};
}

}  // namespace tickmarch::server
