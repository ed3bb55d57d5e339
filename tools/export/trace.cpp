#include "tickmarch/tools/export/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace tickmarch::tools {
namespace {

constexpr std::size_t kBlockBytes = 1 << 18;
constexpr std::size_t kMaxRowStartBytes = 160;

std::string name_at(const std::vector<std::string>& names, std::size_t index) {
  return index < names.size() ? names[index] : std::to_string(index);
}

char* put(char* at, std::string_view text) { return std::ranges::copy(text, at).out; }
char* put(char* at, std::uint32_t number) { return std::to_chars(at, at + 10, number).ptr; }

}  // namespace

TraceWriter::TraceWriter(Output& output, const server::StateNames& names) : output_(output) {
  const bool csv = output.format() == Format::Csv;
  std::size_t longest = 0;
  for (std::size_t state = 0; state < row_ends_.size(); ++state) {
    const std::string path = name_at(names.path, state % 16),
                      move = name_at(names.move, state / 16);
    row_ends_[state] = csv ? fmt::format(",{},{}\n", csv_text(path), csv_text(move))
                           : fmt::format(",\"path_state\":{},\"move_state\":{}}}\n",
                                         json_text(path), json_text(move));
    longest = std::max(longest, row_ends_[state].size());
  }
  rows_.resize(kBlockBytes + kMaxRowStartBytes + longest);
  if (csv) output.write("tick,unit,player,x,y,path_state,move_state\n");
}

void TraceWriter::write(const sim::World& world) {
  const sim::UnitsView units = world.units();
  server::capture(units, sample_);
  write(world.tick(), units.player, sample_);
}

void TraceWriter::write(sim::Tick tick, server::Bytes players, const server::Sample& sample) {
  const bool csv = output_.format() == Format::Csv;
  const std::string start =
      csv ? fmt::format("{},", tick) : fmt::format(R"({{"tick":{},"unit":)", tick);
  char* at = rows_.data();
  const auto separate = [&](std::string_view json_key) {
    at = csv ? put(at, ",") : put(at, json_key);
    return at;
  };
  for (std::uint32_t unit = 0; unit < players.size(); ++unit) {
    at = put(put(at, start), unit);
    at = put(separate(",\"player\":"), players[unit]);
    at = put_cells(separate(",\"x\":"), sample[server::kX][unit]);
    at = put_cells(separate(",\"y\":"), sample[server::kY][unit]);
    if (!csv) at = put_cells(separate(",\"height\":"), sample[server::kHeight][unit]);
    at = put(at, row_ends_[sample[server::kState][unit] & 255]);
    if (at >= rows_.data() + kBlockBytes || unit + 1 == players.size()) {
      output_.write({rows_.data(), at});
      at = rows_.data();
    }
  }
}

}  // namespace tickmarch::tools
