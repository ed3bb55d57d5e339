#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tickmarch::maps {

// The end of a message about an unknown name: "; did you mean 'threads'?" if one of `known` is
// close to it, and otherwise a list of them.
std::string suggestion(std::string_view unknown, std::span<const std::string_view> known);

}  // namespace tickmarch::maps
