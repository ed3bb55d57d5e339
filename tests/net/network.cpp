#include "network.h"

#include <algorithm>

namespace tickmarch::net {

Address Network::fresh_address() {
  ++addresses_;
  return Address::v4(
      {10, 0, static_cast<std::uint8_t>(addresses_ >> 8), static_cast<std::uint8_t>(addresses_)},
      5000);
}

HostTime Network::host_time() const {
  return {now_, static_cast<std::uint64_t>(1'800'000'000 + now_.time_since_epoch() / 1s)};
}

Network::Port* Network::find(const Address& address) {
  const auto found = std::ranges::find(ports_, address, &Port::address);
  return found == ports_.end() ? nullptr : &*found;
}

void Network::send(const Port& from, const Address& to, Bytes bytes) {
  const Datagram datagram{from.address, to, {bytes.begin(), bytes.end()}};
  if (tap) tap(datagram);
  Port* receiver = find(to);
  if (receiver == nullptr) return;
  const Conditions& out = from.conditions;
  const Conditions& in = receiver->conditions;
  if (chance(out.loss) || chance(in.loss)) return;

  Time leaves = now_;
  if (in.bytes_per_second > 0) {
    if (receiver->busy_until > now_ + 100ms) return;
    leaves = receiver->busy_until =
        std::max(now_, receiver->busy_until) + Duration(1s) * bytes.size() / in.bytes_per_second;
  }
  for (int copies = chance(out.duplicates + in.duplicates) ? 2 : 1; copies > 0; --copies) {
    const Duration jitter = (out.jitter + in.jitter) * below(1000) / 1000;
    flying_.emplace(leaves + out.delay + in.delay + jitter, datagram);
  }
}

void Network::advance(Duration duration) {
  const Time end = now_ + duration;
  while (!flying_.empty() && flying_.begin()->first <= end) {
    const auto due = flying_.extract(flying_.begin());
    now_ = due.key();
    const auto& [from, to, bytes] = due.mapped();
    if (Port* port = find(to); port != nullptr && port->receive) port->receive(from, bytes);
  }
  now_ = end;
}

}  // namespace tickmarch::net
