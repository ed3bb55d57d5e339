#include "tickmarch/sim/move/penetration_limit.h"

#include <bit>

namespace tickmarch::sim {
namespace {

void append_agents(std::uint32_t block, std::uint32_t bits, std::vector<std::uint32_t>& agents) {
  for (; bits != 0; bits &= bits - 1) agents.push_back(block + std::countr_zero(bits));
}

}  // namespace

void PenetrationLimit::find(const Kernels& kernels, const Agents::Field& steps, Contacts& contacts,
                            std::uint32_t begin, std::uint32_t end) {
  for (std::uint32_t block = begin; block < end; block += kBlockAgents) {
    append_agents(block, kernels.too_deep(steps, contacts, block), contacts.too_deep);
  }
}

void PenetrationLimit::stop(const Kernels& kernels, Agents::Field& steps,
                            std::span<Contacts> runs) {
  for (Contacts& run : runs) {
    agents_.insert(agents_.end(), run.too_deep.begin(), run.too_deep.end());
    run.too_deep.clear();
  }
  is_listed_.resize(steps.size() / kBlockAgents);
  // A unit that has stopped goes no deeper into anyone, so this loop ends.
  while (!agents_.empty()) {
    blocks_.clear();
    for (const std::uint32_t agent : agents_) {
      steps[agent] = 0;
      const Contacts& run = runs[agent / kRunAgents];
      run.for_each(agent % kRunAgents, [&](std::uint32_t entry) {
        const std::uint32_t block = run.other[entry] / kBlockAgents;
        if (is_listed_.test(block)) return;
        is_listed_.set(block);
        blocks_.push_back(block * kBlockAgents);
      });
    }
    agents_.clear();
    for (const std::uint32_t block : blocks_) {
      is_listed_.reset(block / kBlockAgents);
      append_agents(block, kernels.too_deep(steps, runs[block / kRunAgents], block), agents_);
    }
  }
}

}  // namespace tickmarch::sim
