// A row for each unit at each tick.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "tickmarch/server/replay/contents.h"
#include "tickmarch/tools/export/output.h"

namespace tickmarch::tools {

class TraceWriter {
 public:
  // Writes the header. The output must outlive this.
  explicit TraceWriter(Output& output,
                       const server::StateNames& names = server::current_state_names());

  void write(const sim::World& world);
  void write(sim::Tick tick, server::Bytes players, const server::Sample& sample);

 private:
  Output& output_;
  std::array<std::string, 256> row_ends_;  // by state
  std::vector<char> rows_;
  server::Sample sample_;
};

}  // namespace tickmarch::tools
