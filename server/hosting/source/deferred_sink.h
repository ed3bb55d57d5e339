// Keeps what is written in memory until it is released, so that a resumed match leaves no new
// replay file unless it begins.
#pragma once

#include <atomic>

#include "tickmarch/server/game/replay/spool.h"

namespace tickmarch::server {

class DeferredSink : public Sink {
 public:
  // A flag that any thread may set. The next write or sync then passes everything on.
  using Release = std::shared_ptr<std::atomic<bool>>;

  DeferredSink(std::unique_ptr<Sink> sink, Release released)
      : sink_(std::move(sink)), released_(std::move(released)) {}

  Result<std::size_t> write(Bytes bytes) override {
    if (*released_) return flush_held().and_then([&] { return sink_->write(bytes); });
    held_.insert(held_.end(), bytes.begin(), bytes.end());
    return bytes.size();
  }
  Result<void> sync() override {
    if (!*released_) return {};
    return flush_held().and_then([&] { return sink_->sync(); });
  }

 private:
  Result<void> flush_held() {
    while (passed_ < held_.size()) {
      const Result<std::size_t> written = sink_->write(Bytes(held_).subspan(passed_));
      if (!written) return fail(written.error());
      passed_ += *written;
    }
    held_ = Buffer();
    return {};
  }

  std::unique_ptr<Sink> sink_;
  Release released_;
  Buffer held_;
  std::size_t passed_ = 0;
};

}  // namespace tickmarch::server
