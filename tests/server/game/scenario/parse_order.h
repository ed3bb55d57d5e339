#pragma once

#include "tickmarch/server/game/scenario/order_json.h"
#include "tickmarch/server/game/text/json.h"

namespace tickmarch::server {

// Reads one line as `tickmarch client` does.
inline Result<sim::Order> parse_order(std::string_view json, const OrderWords& words = {}) {
  try {
    const JsonDocument document(json);
    return read_order(Json(document), false, words);
  } catch (const JsonError& error) {
    return fail(error.what());
  }
}

}  // namespace tickmarch::server
