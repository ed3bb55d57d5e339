#include <replay_generated.h>

#include <cstring>
#include <stdexcept>

#include "tickmarch/server/replay/contents.h"

namespace tickmarch::server {
namespace {

// Tables can share their parts, so a small payload could stand for a huge value. Every list has a
// limit, and only single lists of plain numbers may be as long as the payload.
constexpr std::size_t kMaxListed = 1024;
constexpr std::size_t kMaxSpawns = 1 << 20;

struct Malformed : std::runtime_error {
  using runtime_error::runtime_error;
};

void require(bool holds, const char* complaint) {
  if (!holds) throw Malformed(complaint);
}

template <class Table>
const Table& present(const Table* table) {
  require(table != nullptr, "a part of it is missing");
  return *table;
}

template <class Root, class Read>
auto decode(Bytes payload, Read read) -> Result<decltype(read(std::declval<const Root&>()))> {
  constexpr flatbuffers::uoffset_t kMaxDepth = 16, kMaxTables = 3 * kMaxInputsInChunk;
  flatbuffers::Verifier verifier(payload.data(), payload.size(), kMaxDepth, kMaxTables);
  if (payload.size() < 8 || !verifier.VerifyBuffer<Root>(nullptr)) return fail("it is malformed");
  try {
    return read(*flatbuffers::GetRoot<Root>(payload.data()));
  } catch (const Malformed& error) {
    return fail(error.what());
  }
}

template <class List, class Visit>
void for_each(const List* list, std::size_t most, Visit visit) {
  if (list == nullptr) return;
  require(list->size() <= most, "a list in it is too long");
  for (const auto* item : *list) visit(*item);
}

template <class Number>
std::vector<Number> numbers(const flatbuffers::Vector<Number>* list) {
  if (list == nullptr || list->size() == 0) return {};
  // Copied as bytes, since the verifier lets 8-byte numbers be misaligned.
  std::vector<Number> values(list->size());
  std::memcpy(values.data(), list->Data(), values.size() * sizeof(Number));
  for (Number& value : values) value = flatbuffers::EndianScalar(value);
  return values;
}

std::string text_of(const flatbuffers::String* text) {
  require(text == nullptr || text->size() <= kMaxStoredTextBytes, "a name in it is too long");
  return text == nullptr ? "" : text->str();
}

template <class List>
std::vector<std::string> texts_of(const List* list) {
  std::vector<std::string> texts;
  for_each(list, kMaxListed, [&](const auto& text) { texts.push_back(text_of(&text)); });
  return texts;
}

Place place_of(const stored::Place& place) { return {{place.x(), place.y()}, place.height()}; }
Cell cell_from(const stored::Cell& cell) { return {cell.x(), cell.y()}; }

Script read_inputs(const stored::Inputs* inputs) {
  Script script;
  if (inputs == nullptr) return script;
  const auto& unit_steps = present(inputs->unit_steps());
  std::uint32_t used = 0;
  sim::UnitId unit = 0;
  for_each(inputs->orders(), kMaxInputsInChunk, [&](const stored::Order& from) {
    require(from.unit_count() <= unit_steps.size() - used, "an order in it lacks its units");
    sim::Order& order = script[from.tick()].orders.emplace_back();
    order = {.player = from.player(),
             .kind = static_cast<sim::OrderKind>(std::min<int>(from.kind(), 255)),
             .queued = from.queued(),
             .units = std::vector<sim::UnitId>(from.unit_count()),
             .to = place_of(present(from.to())),
             .target = from.target(),
             .facing = {from.facing_x(), from.facing_y()}};
    for (sim::UnitId& id : order.units) id = unit += unit_steps.Get(used++);
  });
  for_each(inputs->edits(), kMaxInputsInChunk, [&](const stored::Edit& from) {
    script[from.tick()].edits.push_back(
        {static_cast<maps::EditKind>(from.kind()),
         {cell_from(present(from.low())), cell_from(present(from.high()))}});
  });
  return script;
}

maps::Map read_map(const stored::Map& from) {
  const auto& cells = present(from.cells());
  require(from.width() > 0 && from.height() > 0 &&
              std::int64_t{from.width()} * from.height() == std::int64_t{cells.size()},
          "its map has the wrong number of cells");
  maps::Map map;
  map.terrain = maps::Terrain(from.width(), from.height());
  std::copy_n(cells.data(), cells.size(), map.terrain.cells().begin());
  for_each(from.starts(), kMaxListed, [&](auto& start) { map.starts.push_back(cell_from(start)); });
  for_each(from.links(), kMaxSpawns, [&](const stored::Link& link) {
    map.links.push_back({place_of(link.from()), place_of(link.to()), link.cost()});
  });
  map.navmesh = numbers(from.navmesh());
  return map;
}

sim::Setup read_setup(const stored::Start& start) {
  sim::Setup setup{.map = read_map(present(start.map())),
                   .graph = static_cast<sim::Graph>(start.graph()),
                   .ticks_per_second = start.ticks_per_second(),
                   .path_budget = start.path_budget(),
                   .movement_classes = {}};
  require(setup.ticks_per_second > 0 && setup.ticks_per_second <= 1000, "it has no tick rate");
  for_each(start.movement_classes(), kMaxListed, [&](const stored::MovementClass& from) {
    sim::MovementClass movement{.name = text_of(from.name()), .flies = from.flies()};
    require(present(from.costs()).size() == movement.costs.size(), "its costs are incomplete");
    std::copy_n(from.costs()->data(), movement.costs.size(), movement.costs.begin());
    setup.movement_classes.push_back(std::move(movement));
  });
  for_each(start.unit_types(), kMaxListed, [&](const stored::UnitType& from) {
    setup.unit_types.push_back({text_of(from.name()), from.radius(), from.speed(),
                                from.acceleration(), from.turn_rate(), from.mass(),
                                from.movement_class()});
  });
  for_each(start.units(), kMaxSpawns, [&](const stored::Spawn& from) {
    setup.units.push_back({from.player(), from.type(), place_of(from.place())});
  });
  return setup;
}

TrackPiece read_track(const stored::Track& from, bool full, std::size_t payload_bytes) {
  require(from.unit_count() <= sim::kMaxUnits, "it has too many units");
  std::size_t copied = 0;
  const auto bytes = [&](const flatbuffers::Vector<std::uint8_t>* list) {
    copied += list == nullptr ? 0 : list->size();
    require(copied <= payload_bytes, "its track repeats itself");
    return numbers(list);
  };
  TrackPiece track{from.unit_count(), bytes(from.players()), bytes(from.types())};
  const std::size_t framed = full ? track.unit_count : 0;
  require(track.players.size() == framed && track.types.size() == framed,
          "its track lacks players or types");
  const std::array channels = {from.x(), from.y(), from.height(), from.state()};
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const stored::Channel& channel = present(channels[i]);
    track.channels[i] = {bytes(channel.frame()), bytes(channel.gaps()), bytes(channel.changes())};
  }
  return track;
}

}  // namespace

Result<ReplayStart> decode_start(Bytes payload) {
  return decode<stored::Start>(payload, [](const stored::Start& from) {
    Scenario scenario{text_of(present(from.map()).name()), read_setup(from), from.planned_ticks(),
                      read_inputs(from.script())};
    return ReplayStart{.scenario = std::make_shared<const Scenario>(std::move(scenario)),
                       .simulation_version = from.simulation_version(),
                       .product_version = text_of(from.product_version()),
                       .mode = text_of(from.mode()),
                       .started_unix_s = from.started_unix_s(),
                       .hash = from.hash(),
                       .state_parts = texts_of(from.state_parts()),
                       .state_names = {texts_of(from.path_states()), texts_of(from.move_states())}};
  });
}

Result<Stretch> decode_stretch(const ChunkLabel& label, Bytes payload) {
  return decode<stored::Stretch>(payload, [&](const stored::Stretch& from) {
    const sim::Tick steps = label.last_tick - label.first_tick;
    require(label.last_tick >= label.first_tick && steps <= kMaxStretchSteps &&
                present(from.hashes()).size() == steps,
            "its ticks do not add up");
    require(present(from.part_hashes()).size() <= steps * kMaxListed, "it has too many hashes");
    Stretch stretch{.label = label,
                    .inputs = read_inputs(from.inputs()),
                    .hashes = numbers(from.hashes()),
                    .part_hashes = numbers(from.part_hashes()),
                    .track = read_track(present(from.track()), label.full, payload.size())};
    require(stretch.inputs.empty() || (stretch.inputs.begin()->first >= label.first_tick &&
                                       stretch.inputs.rbegin()->first < label.last_tick),
            "it has input for another tick");
    for_each(from.notes(), kMaxNotesInStretch, [&](const stored::Note& note) {
      stretch.notes.push_back(
          {note.tick(), static_cast<NoteKind>(note.kind()), note.player(), text_of(note.name())});
    });
    const auto& units = present(from.event_units());
    require(present(from.event_steps()).size() == units.size() &&
                present(from.event_kinds()).size() == units.size() &&
                units.size() <= std::size_t{kMaxStretchSteps} * sim::kMaxUnits,
            "its events do not add up");
    stretch.events.reserve(units.size());
    for (flatbuffers::uoffset_t i = 0; i < units.size(); ++i) {
      const auto kind = static_cast<sim::EventKind>(from.event_kinds()->Get(i));
      stretch.events.push_back(
          {label.first_tick + from.event_steps()->Get(i), {kind, units.Get(i)}});
    }
    return stretch;
  });
}

Result<std::string> decode_end(Bytes payload) {
  return decode<stored::End>(payload, [](const stored::End& end) { return text_of(end.reason()); });
}

}  // namespace tickmarch::server
