// The two datagrams of a status query. It needs no connection, and the server keeps no state for
// it.
#pragma once

#include <optional>
#include <vector>

#include "tickmarch/net/summary.h"

namespace tickmarch::net {

struct StatusQuery {
  std::uint64_t nonce = 0;
  std::uint16_t first_match = 0;
};

// As many matches as fit, from StatusQuery::first_match on.
struct SummaryPage {
  StatusQuery query;
  std::uint16_t match_count = 0;  // on all pages
  ServerSummary summary;
};

std::vector<std::uint8_t> write_query(const StatusQuery& query);
std::optional<StatusQuery> read_query(Bytes datagram);
// Never longer than a query, so that the server cannot amplify an attack.
std::vector<std::uint8_t> write_page(const StatusQuery& query, const ServerSummary& summary);
std::optional<SummaryPage> read_page(Bytes datagram);

}  // namespace tickmarch::net
