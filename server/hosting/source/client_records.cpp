#include "tickmarch/server/hosting/source/client_records.h"

#include <utility>

#include "tickmarch/net/common/text.h"
#include "tickmarch/server/game/match/match.h"

namespace tickmarch::server {

// The data is the encoded record, and then the name.
RecordedClients recorded_clients(const Match& match) {
  RecordedClients clients;
  for (const auto& [id, data] : match.host_data()) {
    net::Bytes rest = data;
    const std::optional<net::ClientRecord> record = net::ClientRecord::decode(rest);
    if (id == 0 || !record) continue;
    const std::string name(rest.begin(), rest.end());
    clients[id] = {0, net::clean_text(name, net::kMaxNameBytes), *record};
  }
  return clients;
}

void ClientRecords::apply(RecordChanges changes) {
  for (auto& [id, client] : changes) {
    changed_.insert(id);
    const auto known = clients_.extract(id);
    if (!client) continue;
    if (known && client->peer != 0 && known.mapped().peer == client->peer) {
      client->record.orders = known.mapped().record.orders;
    }
    clients_[id] = std::move(*client);
  }
}

void ClientRecords::add_verdict(net::PlayerId player, net::PeerId peer, std::uint64_t order,
                                bool accepted, net::Tick tick) {
  const auto found = clients_.find(player);
  if (peer == 0 || found == clients_.end() || found->second.peer != peer) return;
  found->second.record.orders.add(order, accepted, tick);
  changed_.insert(player);
}

void ClientRecords::write(Match& match) {
  for (const RecordId id : std::exchange(changed_, {})) {
    Buffer data;
    if (const auto found = clients_.find(id); found != clients_.end()) {
      data = found->second.record.encode();
      data.insert(data.end(), found->second.name.begin(), found->second.name.end());
    }
    match.set_host_data(id, data);
  }
}

}  // namespace tickmarch::server
