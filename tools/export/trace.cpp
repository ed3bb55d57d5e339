#include "tickmarch/tools/export/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numbers>

namespace tickmarch::tools {
namespace {

constexpr std::size_t kBlockBytes = 1 << 18;
constexpr std::size_t kMaxNumbersBytes = 200;  // with their keys
constexpr std::size_t kMaxDigits = 11;
constexpr std::size_t kMaxStatusBytes = 256;  // with its keys

std::string name_or_number(const std::vector<std::string>& names, std::size_t index) {
  return index < names.size() ? names[index] : std::to_string(index);
}

char* put(char* at, std::string_view text) { return std::ranges::copy(text, at).out; }
char* put(char* at, std::integral auto number) {
  return std::to_chars(at, at + kMaxDigits, number).ptr;
}

// Leaves out each column that has its usual value.
char* put_status(char* at, const server::UnitTable& units, std::uint32_t slot) {
  if (units.status.empty()) return at;
  const auto column = [&](server::UnitStatus index) { return units.status[index][slot]; };
  // These two count from 1.
  const auto less_one = [](std::int32_t value) { return static_cast<std::uint32_t>(value) - 1; };
  if (const std::int32_t facing = column(server::kFacingStatus); facing != 0) {
    at = fmt::format_to(at, ",\"facing\":{:.3f}",
                        static_cast<std::int8_t>(less_one(facing)) * std::numbers::pi / 128);
  }
  if ((column(server::kFlagsStatus) & server::kCloakedFlag) != 0) at = put(at, ",\"cloaked\":true");
  if ((column(server::kFlagsStatus) & server::kFrozenFlag) != 0) at = put(at, ",\"frozen\":true");
  if (const std::int32_t carrier = column(server::kCarrierStatus); carrier != 0)
    at = put(put(at, ",\"carrier\":"), less_one(carrier));
  if (const std::int32_t speed = column(server::kSpeedStatus); speed != 0)
    at = put_cells(put(at, ",\"speed\":"), speed);
  if (const std::int32_t sight = column(server::kSightStatus); sight != 0)
    at = put_cells(put(at, ",\"sight\":"), static_cast<Coord>(less_one(sight)));
  if (const std::int32_t range = column(server::kDetectionStatus); range != 0)
    at = put_cells(put(at, ",\"detection\":"), range);
  if (const std::uint32_t teams = column(server::kOpenToStatus); teams != 0)
    at = put(put(at, ",\"open_to\":"), teams);
  return at;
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
      kMaxNumbersBytes + kMaxStatusBytes + std::ranges::max(states_, {}, &std::string::size).size();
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
  at = put_status(at, units, slot);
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
