#pragma once

#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace tickmarch::net {

// A value, or a message for the user that names the cause.
template <class T>
using Result = tl::expected<T, std::string>;

inline tl::unexpected<std::string> failure(std::string message) {
  return tl::unexpected<std::string>(std::move(message));
}

}  // namespace tickmarch::net
