#pragma once

#include <exception>
#include <functional>

#include "tickmarch/maps/result.h"

namespace tickmarch::server {

// Runs `work`, and turns any exception that it throws into an error.
inline Result<void> attempt(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const std::exception& error) {
    return fail(error.what());
  } catch (...) {
    return fail("an exception of unknown type");
  }
}

}  // namespace tickmarch::server
