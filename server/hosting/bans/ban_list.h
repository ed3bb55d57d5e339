#pragma once

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "tickmarch/maps/result.h"
#include "tickmarch/net/datagram.h"

namespace tickmarch::server {

inline constexpr std::size_t kMaxBanFileBytes = std::size_t{4} << 20;

class BanList {
 public:
  // A line is an IP address, a network such as 192.0.2.0/24, or "client ID" for a token's holder.
  // '#' starts a comment. Errors begin with "<file_name>:<line>: ".
  static Result<BanList> parse(std::string_view text, const std::string& file_name);

  bool bans(const net::Address& address, std::optional<std::uint64_t> client_id) const;

 private:
  using Ip = std::array<std::uint8_t, 16>;

  std::set<std::pair<int, Ip>> networks_;  // the length of the prefix, and the prefix
  std::set<int> prefix_lengths_;
  std::set<std::uint64_t> client_ids_;
};

// Reads the file again each second, on a thread of its own. A broken edit is logged and ignored.
// The file need not exist yet.
class BanFile {
 public:
  static Result<std::unique_ptr<BanFile>> watch(std::filesystem::path file);
  ~BanFile();

  // The list, if it has changed since the last call.
  std::optional<BanList> take_change();

 private:
  Result<void> reload();

  std::filesystem::path file_;
  std::optional<std::string> text_;
  std::mutex mutex_;
  std::condition_variable ended_;
  bool ending_ = false;
  std::optional<BanList> change_;
  std::thread thread_;
};

}  // namespace tickmarch::server
