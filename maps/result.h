#pragma once

#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace tickmarch {

// A value, or an error message for the user that names the cause.
template <class T>
using Result = tl::expected<T, std::string>;

// Makes a failed Result of any type: `return fail("the file is empty");`
inline tl::unexpected<std::string> fail(std::string message) {
  return tl::unexpected<std::string>(std::move(message));
}

}  // namespace tickmarch
