// Makes the ClientRecords of this run, and recognises the clients of an earlier run by theirs.
#pragma once

#include <map>
#include <optional>

#include "tickmarch/net/host.h"
#include "tickmarch/net/host/ticket.h"

namespace tickmarch::net {

class ExpectedClients {
 public:
  using Entry = std::pair<const ReturnId, ClientRecord>;

  explicit ExpectedClients(const std::optional<Key>& private_key);

  // Nothing without a private key, since clients refuse a server whose key has changed.
  std::optional<ClientRecord> record_of(const Ticket& ticket,
                                        std::optional<std::uint64_t> client_id) const;
  // False if the record was made under another key.
  bool add(ReturnId id, const ClientRecord& record);
  void remove(ReturnId id) { records_.erase(id); }

  const Entry* by_ticket(const Ticket& ticket) const;
  const Entry* by_client_id(std::uint64_t client_id) const;

 private:
  std::optional<Key> mac_key_;
  std::map<ReturnId, ClientRecord> records_;
};

}  // namespace tickmarch::net
