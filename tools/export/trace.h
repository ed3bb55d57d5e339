// Writes the output of --trace: a row for each living unit at each tick. Traces have millions of
// rows, so rows are assembled in a buffer from pieces that are formatted in advance.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "tickmarch/server/game/replay/contents.h"
#include "tickmarch/server/game/simulation.h"
#include "tickmarch/tools/export/output_file.h"

namespace tickmarch::tools {

class TraceWriter {
 public:
  // Writes the header. The output must outlive this.
  TraceWriter(OutputFile& output, const server::Scenario& scenario,
              const server::StateNames& states = server::current_state_names());

  void write(const server::Simulation& simulation) { write(simulation.tick(), simulation.units()); }
  void write(sim::Tick tick, const server::UnitTable& units);

 private:
  char* put_details(char* at, const server::UnitTable& units, std::uint32_t slot) const;

  OutputFile& output_;
  std::array<std::string, 256> states_;  // a row's end, by 16 * move state + path state
  std::vector<std::string> types_, field_keys_;
  std::vector<char> rows_;
};

}  // namespace tickmarch::tools
