#include "tickmarch/tools/export/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace tickmarch::tools {
namespace {

constexpr std::size_t kBlockBytes = 1 << 18;
constexpr std::size_t kMaxNumbersBytes = 200;  // with their keys
constexpr std::size_t kMaxDigits = 11;

std::string name_or_number(const std::vector<std::string>& names, std::size_t index) {
  return index < names.size() ? names[index] : std::to_string(index);
}

char* put(char* at, std::string_view text) { return std::ranges::copy(text, at).out; }
char* put(char* at, std::integral auto number) {
  return std::to_chars(at, at + kMaxDigits, number).ptr;
}

}  // namespace

TraceWriter::TraceWriter(OutputFile& output, const server::Scenario& scenario,
                         const server::StateNames& states)
    : output_(output) {
  const bool csv = output_.format() == RowFormat::Csv;
  for (std::size_t state = 0; state < states_.size(); ++state) {
    const std::string path = name_or_number(states.path, state % 16);
    const std::string move = name_or_number(states.move, state / 16);
    states_[state] = csv ? fmt::format(",{},{}\n", csv_text(path), csv_text(move))
                         : fmt::format(",\"path_state\":{},\"move_state\":{}}}\n", json_text(path),
                                       json_text(move));
  }
  std::size_t row_bytes =
      kMaxNumbersBytes + std::ranges::max(states_, {}, &std::string::size).size();
  for (const sim::UnitType& type : scenario.setup.unit_types) {
    row_bytes += types_.emplace_back(",\"type\":" + json_text(type.name)).size();
  }
  for (const game::Field& field : scenario.mode.unit_fields) {
    const char* before = field_keys_.empty() ? ",\"fields\":{" : ",";
    row_bytes += field_keys_.emplace_back(before + json_text(field.name) + ":").size() + kMaxDigits;
  }
  rows_.resize(kBlockBytes + row_bytes);
  if (csv) output_.write("tick,unit,player,x,y,path_state,move_state\n");
}

char* TraceWriter::put_details(char* at, const server::UnitTable& units, std::uint32_t slot) const {
  at = put_cells(put(at, ",\"height\":"), units.height.empty() ? 0 : units.height[slot]);
  if (units.type[slot] < types_.size()) at = put(at, types_[units.type[slot]]);
  for (std::size_t field = 0; field < field_keys_.size(); ++field) {
    at = put(put(at, field_keys_[field]), units.fields[field][slot]);
  }
  return field_keys_.empty() ? at : put(at, "}");
}

void TraceWriter::write(sim::Tick tick, const server::UnitTable& units) {
  const bool csv = output_.format() == RowFormat::Csv;
  const std::string start =
      csv ? fmt::format("{},", tick) : fmt::format(R"({{"tick":{},"unit":)", tick);
  char* at = rows_.data();
  const auto separate = [&](std::string_view json_key) {
    at = csv ? put(at, ",") : put(at, json_key);
    return at;
  };
  for (std::uint32_t slot = 0; slot < units.size(); ++slot) {
    if (units.player[slot] == 0) continue;
    at = put(put(at, start), units.id(slot));
    at = put(separate(",\"player\":"), int{units.player[slot]});
    at = put_cells(separate(",\"x\":"), units.x[slot]);
    at = put_cells(separate(",\"y\":"), units.y[slot]);
    if (!csv) at = put_details(at, units, slot);
    at = put(at, states_[16 * static_cast<int>(units.move_state[slot]) +
                         static_cast<int>(units.path_state[slot])]);
    if (at < rows_.data() + kBlockBytes) continue;
    output_.write({rows_.data(), at});
    at = rows_.data();
  }
  output_.write({rows_.data(), at});
}

}  // namespace tickmarch::tools
