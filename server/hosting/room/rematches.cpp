#include "tickmarch/server/hosting/room/rematches.h"

#include <algorithm>

namespace tickmarch::server {

void Rematches::expect(const Members& members, net::Time now, net::Duration wait) {
  forget_old(now);
  Rematch rematch{.deadline = now + wait};
  for (const auto& [peer, member] : members) {
    if (member.seat.player == 0) continue;
    rematch.absent.push_back(member);
    rematch.absent.back().rematch.reset();  // or each would keep all before it
  }
  if (rematch.absent.size() > 1) rematches_.push_back(std::make_shared<Rematch>(rematch));
}

std::shared_ptr<const Rematch> Rematches::on_joined(const Member& joiner, net::Time now) {
  forget_old(now);
  const auto is_joiner = [&](const Member& one) {
    if (one.client_id || joiner.client_id) return one.client_id == joiner.client_id;
    return one.name == joiner.name && net::subnet_of(one.address) == net::subnet_of(joiner.address);
  };
  for (const std::shared_ptr<Rematch>& rematch : rematches_) {
    const auto found = std::ranges::find_if(rematch->absent, is_joiner);
    if (found == rematch->absent.end()) continue;
    rematch->absent.erase(found);
    return rematch;
  }
  return nullptr;
}

void Rematches::forget_old(net::Time now) {
  std::erase_if(rematches_, [&](const auto& rematch) { return now >= rematch->deadline; });
}

}  // namespace tickmarch::server
