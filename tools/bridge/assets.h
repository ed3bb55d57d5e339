// The page's files, which page.cmake bundles and embeds in the binary.
#pragma once

#include <span>
#include <string_view>

namespace tickmarch::tools {

struct Asset {
  std::string_view path, type, bytes;
};

std::span<const Asset> page_assets();

}  // namespace tickmarch::tools
