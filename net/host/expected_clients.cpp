#include "tickmarch/net/host/expected_clients.h"

#include <algorithm>

namespace tickmarch::net {

ExpectedClients::ExpectedClients(const std::optional<Key>& private_key) {
  if (private_key) mac_key_ = keyed_hash(*private_key, bytes_of("tickmarch client records"));
}

std::optional<ClientRecord> ExpectedClients::record_of(
    const Ticket& ticket, std::optional<std::uint64_t> client_id) const {
  if (!mac_key_) return {};
  return ClientRecord{ByteReader(keyed_hash(*mac_key_, {})).array<ByteArray<4>>(),
                      ByteReader(keyed_hash(*mac_key_, secret_of(ticket))).array<ByteArray<16>>(),
                      program_of(ticket), client_id};
}

bool ExpectedClients::add(ReturnId id, const ClientRecord& record) {
  const std::optional<ClientRecord> own = record_of({}, {});
  if (!own || own->key_id != record.key_id) return false;
  records_[id] = record;
  return true;
}

const ExpectedClients::Entry* ExpectedClients::by_ticket(const Ticket& ticket) const {
  if (records_.empty()) return nullptr;
  const std::optional<ClientRecord> shown = record_of(ticket, {});
  const auto found = std::ranges::find_if(records_, [&](const Entry& entry) {
    return shown && secure_equal(entry.second.ticket_mac, shown->ticket_mac);
  });
  return found == records_.end() ? nullptr : &*found;
}

const ExpectedClients::Entry* ExpectedClients::by_client_id(std::uint64_t client_id) const {
  const auto found = std::ranges::find_if(
      records_, [&](const Entry& entry) { return entry.second.client_id == client_id; });
  return found == records_.end() ? nullptr : &*found;
}

}  // namespace tickmarch::net
