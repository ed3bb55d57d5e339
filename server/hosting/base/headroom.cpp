#include "tickmarch/server/hosting/base/headroom.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace tickmarch::server {
namespace {

rlim_t limit_on(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

Result<void> check_descriptors() {
  std::error_code error;
  const std::filesystem::directory_iterator open("/proc/self/fd", error);
  const rlim_t limit = limit_on(RLIMIT_NOFILE);
  const auto count = static_cast<rlim_t>(std::distance(open, {}));
  if (error != std::errc::too_many_files_open && count + kSpareDescriptors <= limit) return {};
  return fail(fmt::format("the process is near its limit of {} open files", limit));
}

Result<void> check_memory() {
  rlim_t mapped = 0, data = 0, ignored = 0;  // in pages
  std::ifstream("/proc/self/statm") >> mapped >> ignored >> ignored >> ignored >> ignored >> data;
  const auto page_bytes = static_cast<rlim_t>(sysconf(_SC_PAGESIZE));
  for (const auto& [pages, limit] :
       {std::pair(mapped, limit_on(RLIMIT_AS)), std::pair(data, limit_on(RLIMIT_DATA))}) {
    if (pages * page_bytes + (rlim_t{kSpareMegabytes} << 20) <= limit) continue;
    return fail(fmt::format("the process is near its limit of {} MB of memory", limit >> 20));
  }
  return {};
}

}  // namespace

Result<void> check_headroom() { return check_descriptors().and_then(check_memory); }

}  // namespace tickmarch::server
