// An operator's commands, each a line of text, from the console or over HTTP.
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
// False for the few lines that change nothing and show no address.
bool needs_trust(std::string_view line);

// For any thread. Until it has a service, its status is empty and its commands fail.
class Admin {
 public:
  struct Target {
    std::unique_ptr<Service> service;
    std::filesystem::path ban_file;
    std::function<Result<MatchPlan>(const std::string& map)> plan_with_map;
  };
  struct Caller {
    std::string name;  // for the log
    bool trusted = false;
  };

  void attach(std::shared_ptr<const Target> target);

  ServerStatus status() const;
  // The answer, in whole lines.
  Result<std::string> run(std::string_view line, const Caller& caller);

 private:
  std::shared_ptr<const Target> target() const;

  mutable std::mutex mutex_;
  std::shared_ptr<const Target> target_;
  std::mutex changing_;
};

}  // namespace tickmarch::server
