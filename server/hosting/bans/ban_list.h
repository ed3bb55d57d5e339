#pragma once

#include <optional>
#include <set>
#include <string>

#include "tickmarch/maps/result.h"
#include "tickmarch/server/hosting/base/network_set.h"

namespace tickmarch::server {

// The addresses, networks and token holders that a server refuses.
class BanList {
 public:
  // A line is an IP address, a network such as 192.0.2.0/24, or "client ID" for a token's holder.
  // '#' starts a comment. Errors begin with "<file_name>:<line>: ".
  static Result<BanList> parse(std::string_view text, const std::string& file_name);

  bool bans(const net::Address& address, std::optional<std::uint64_t> client_id) const;

 private:
  NetworkSet networks_;
  std::set<std::uint64_t> client_ids_;
};

}  // namespace tickmarch::server
