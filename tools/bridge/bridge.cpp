#include "tickmarch/tools/bridge/bridge.h"

#include "tickmarch/tools/commands/shared_settings.h"

namespace tickmarch::tools {

std::vector<Setting> page_settings() {
  return {integer_setting("page-port", "The page's port on localhost; 0 picks a free one", "0", 0,
                          65535),
          {"no-browser", "Print the page's URL, but open no browser", Kind::Switch}};
}

PageOptions page_options_from(const Arguments& arguments) {
  return {static_cast<int>(arguments.integer("page-port")), !arguments.on("no-browser")};
}

Result<void> play_in_browser(const std::string& /*address*/, const net::ClientOptions& /*client*/,
                             const PageOptions& /*page*/, const std::atomic<bool>& /*stop*/) {
  return fail("this build has no page");
}

Result<void> view_in_browser(const std::filesystem::path& /*replay*/, const PageOptions& /*page*/,
                             const std::atomic<bool>& /*stop*/) {
  return fail("this build has no page");
}

}  // namespace tickmarch::tools
