#define HWY_COMPILE_ONLY_SCALAR

#include "tickmarch/sim/move/kernels/kernels.h"
#include "tickmarch/sim/move/kernels/load-inl.h"
#include "tickmarch/sim/move/kernels/neighbours-inl.h"
#include "tickmarch/sim/move/kernels/separate-inl.h"
#include "tickmarch/sim/move/kernels/steer-inl.h"

namespace tickmarch::sim {

Kernels scalar_kernels() {
  using namespace HWY_NAMESPACE;
  return {load_agents, find_neighbours, steer, separate, restrain, too_deep};
}

}  // namespace tickmarch::sim
