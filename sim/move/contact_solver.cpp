#include "tickmarch/sim/move/contact_solver.h"

#include <algorithm>

namespace tickmarch::sim {

ContactSolver::ContactSolver(const Units& units, const Walls& walls, bool vectorised)
    : units_(units),
      walls_(walls),
      kernels_(vectorised ? vector_kernels() : scalar_kernels()),
      hash_(units) {
  agents_.has_floors = walls.has_floors();
}

void ContactSolver::begin(std::span<const UnitId> in_play, std::span<const Gear> gears) {
  gears_ = gears;
  inputs_.resize(units_.size());
  hash_.prepare(units_, gears, in_play);
}

void ContactSolver::solve(std::span<const UnitId> in_play, ThreadPool& threads,
                          const AfterSteering& hook) {
  hash_.sort(in_play, threads);
  agents_.any_cloaked = units_.any_cloaked();
  agents_.cloaked.resize(agents_.any_cloaked ? in_play.size() : 0);
  agents_.resize(static_cast<std::uint32_t>(in_play.size()));
  contacts_.resize(std::max<std::size_t>(contacts_.size(), agents_.count / kRunAgents + 1));
  const auto pass = [&](const auto& job) {
    threads.run_parts(agents_.count, kRunAgents,
                      [&](std::uint32_t part, std::uint32_t begin, std::uint32_t end) {
                        job(contacts_[part], begin, end);
                      });
  };

  pass([&](Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
    kernels_.load_agents(inputs_.data(), hash_, agents_, contacts, begin, end);
    for (std::uint32_t agent = begin; agents_.has_floors && agent < end; ++agent) {
      const UnitId unit = hash_.unit_of(agent);
      agents_.height[agent] = units_.body(unit).flies ? 0 : units_.height[unit];
    }
    for (std::uint32_t agent = begin; agents_.any_cloaked && agent < end; ++agent)
      agents_.cloaked[agent] = units_.cloaked(hash_.unit_of(agent)) ? 1 : 0;
  });
  pass([&](Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
    neighbour_lists_.with([&](NeighbourLists& lists) {
      kernels_.find_neighbours(agents_, hash_, contacts, lists, begin, end);
      kernels_.steer(agents_, contacts, lists, begin, end);
    });
    hook(begin, end);
    slide_along_walls(contacts, agents_.step[0]);
  });
  for (int i = 0; i < kSeparationPasses; ++i) {
    pass([&](Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
      const bool last = i == kSeparationPasses - 1;
      (last ? kernels_.restrain : kernels_.separate)(agents_, contacts, i % 2, begin, end);
      slide_along_walls(contacts, agents_.step[1 - i % 2]);
    });
  }
  pass([&](Contacts& contacts, std::uint32_t begin, std::uint32_t end) {
    PenetrationLimit::find(kernels_, steps(), contacts, begin, end);
  });
  penetration_limit_.stop(kernels_, agents_.step[kSeparationPasses % 2], contacts_);
}

void ContactSolver::slide_along_walls(const Contacts& contacts, Agents::Field& steps) const {
  for (const std::uint32_t agent : contacts.near_walls) {
    if (steps[agent] == 0) continue;
    steps[agent] = pack(walls_.slide(hash_.unit_of(agent), unpack(steps[agent])));
  }
}

}  // namespace tickmarch::sim
