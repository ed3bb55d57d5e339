// Makes Lua source deterministic before it is compiled.
#pragma once

#include <string>
#include <string_view>

#include "tickmarch/maps/result.h"

namespace tickmarch::script {

// Turns each `#x` into ` false^x`, which binds as tightly, and which a metamethod on booleans makes
// length_of(). Refuses `^`, which calls the C library, and `_ENV`. Lines keep their numbers, and an
// error begins with one: "12: ".
Result<std::string> rewrite_source(std::string_view source);

}  // namespace tickmarch::script
