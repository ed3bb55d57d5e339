#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace tickmarch::server {

class Recorder;

// The replays that a server lets browsers watch. A match is listed only once it is over, and under
// a random id that only its clients are told, so knowing the id is the permission. Any thread may
// use it.
class FinishedReplays {
 public:
  struct Replay {
    std::filesystem::path file;
    bool is_written = false;  // its recorder has let go of the file
  };

  // Returns the id. The oldest replay is forgotten if there are too many.
  std::string add(std::filesystem::path file, std::weak_ptr<Recorder> recorder);
  std::optional<Replay> find(std::string_view id) const;

 private:
  struct Entry {
    std::string id;
    std::filesystem::path file;
    std::weak_ptr<Recorder> recorder;
  };

  mutable std::mutex mutex_;
  std::deque<Entry> entries_;
};

}  // namespace tickmarch::server
