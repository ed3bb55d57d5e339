// The operator's commands. Each is one line of text, from the console or over HTTP, and is listed
// in the table kActions in admin.cpp. The caller decides who is trusted.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "tickmarch/server/hosting/service.h"

namespace tickmarch::server {

inline constexpr std::size_t kMaxAdminLineBytes = 4096;

std::vector<std::string_view> admin_actions();
std::string admin_help();
// False for the commands that change nothing and show no address, and for unknown ones.
bool needs_trust(std::string_view line);

// Runs commands on a Service, from any thread. It exists before the service does, so that HTTP can
// be served while a fleet's server waits. Until attach(), its status is empty and commands fail.
class Admin {
 public:
  // What the commands act on.
  struct Target {
    std::unique_ptr<Service> service;
    std::filesystem::path ban_file;
    std::function<Result<MatchPlan>(const std::string& map)> plan_with_map;  // for `map`
  };
  struct Caller {
    std::string name;  // for the log
    bool trusted = false;
  };

  // Null detaches it.
  void attach(std::shared_ptr<const Target> target);

  ServerStatus status() const;
  // Returns the answer, which ends with a newline.
  Result<std::string> run(std::string_view line, const Caller& caller);

 private:
  std::shared_ptr<const Target> target() const;

  mutable std::mutex mutex_;  // for target_
  std::shared_ptr<const Target> target_;
  std::mutex changing_;  // held while a command changes the server or the ban file
};

}  // namespace tickmarch::server
