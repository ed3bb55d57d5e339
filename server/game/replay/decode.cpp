#include <replay_generated.h>

#include <algorithm>
#include <cstring>
#include <iterator>
#include <stdexcept>

#include "tickmarch/maps/formats/stored_objects.h"
#include "tickmarch/server/game/replay/contents.h"
#include "tickmarch/server/game/slots/unit_id.h"
#include "tickmarch/server/game/text/json.h"

namespace tickmarch::server {
namespace {

// Tables can share their parts, so a small payload could stand for a huge value. Every list has a
// limit, and only single lists of plain numbers may be as long as the payload.
constexpr std::size_t kMaxListed = 1024;
constexpr std::size_t kMaxSpawns = 1 << 20;
constexpr std::size_t kMaxOrderedUnits = 1 << 23, kMaxOrderData = 1 << 25, kMaxEvents = 1 << 21;

// Any scenario's script fits the first chunk. An order is at least four values.
static_assert(kMaxInputsInChunk >= kMaxJsonValues / 4 && kMaxOrderedUnits >= kMaxJsonValues);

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
  constexpr flatbuffers::uoffset_t kMaxDepth = 16, kMaxTables = 1 << 16;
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

Bytes bytes_of(const flatbuffers::Vector<std::uint8_t>* list) {
  return list == nullptr ? Bytes() : Bytes(list->data(), list->size());
}

std::string text_of(const flatbuffers::String* text, std::size_t most = kMaxStoredTextBytes) {
  require(text == nullptr || text->size() <= most, "a text in it is too long");
  return text == nullptr ? "" : text->str();
}

template <class List>
std::vector<std::string> texts_of(const List* list, std::size_t most = kMaxListed) {
  std::vector<std::string> texts;
  for_each(list, most, [&](const auto& text) { texts.push_back(text_of(&text)); });
  return texts;
}

Place place_of(const stored::Place& place) { return {{place.x(), place.y()}, place.height()}; }
Cell cell_from(const stored::Cell& cell) { return {cell.x(), cell.y()}; }
maps::Edit edit_of(const stored::Edit& edit) {
  return {static_cast<maps::EditKind>(edit.kind() & 0xFF),
          {cell_from(edit.low()), cell_from(edit.high())},
          edit.kind() >> 8 & 0xFF};
}

Script read_inputs(const stored::Inputs* inputs) {
  Script script;
  if (inputs == nullptr) return script;
  VarintReader orders(bytes_of(inputs->orders())), units(bytes_of(inputs->units()));
  Bytes data = bytes_of(inputs->data());
  require(data.size() <= kMaxOrderData, "its orders have too much data");
  std::size_t units_left = std::min(bytes_of(inputs->units()).size(), kMaxOrderedUnits);
  sim::Tick tick = 0;
  sim::UnitId unit = 0;
  for (std::size_t count = 0; orders.more() && count < kMaxInputsInChunk; ++count) {
    const auto next = [&] { return orders.next_signed(); };
    sim::Order& order = script[tick += next()].orders.emplace_back();
    order.player = static_cast<sim::PlayerId>(next());
    order.kind = static_cast<sim::OrderKind>(next());
    order.queued = next() != 0;
    const std::uint32_t unit_count = next(), data_size = next();
    require(unit_count <= units_left && data_size <= data.size(), "an order in it is incomplete");
    order.to = {{next(), next()}, next()};
    order.target = next();
    order.facing = {next(), next()};
    order.units.resize(unit_count);
    for (sim::UnitId& id : order.units) id = unit += units.next_signed();
    order.data.assign(data.begin(), data.begin() + data_size);
    units_left -= unit_count;
    data = data.subspan(data_size);
  }
  require(orders.read_exactly() && units.read_exactly(), "its orders do not add up");
  for_each(inputs->edits(), kMaxInputsInChunk,
           [&](const stored::Edit& from) { script[from.tick()].edits.push_back(edit_of(from)); });
  return script;
}

maps::Map read_map(const stored::Map& from) {
  const auto& cells = present(from.cells());
  require(from.width() > 0 && from.height() > 0 &&
              std::int64_t{from.width()} * from.height() == std::int64_t{cells.size()},
          "its map has the wrong number of cells");
  require(std::max(from.width(), from.height()) <= maps::kMaxMapSide, "its map is too large");
  maps::Map map;
  map.terrain = maps::Terrain(from.width(), from.height());
  std::copy_n(cells.data(), cells.size(), map.terrain.cells().begin());
  for_each(from.starts(), kMaxListed, [&](auto& start) { map.starts.push_back(cell_from(start)); });
  for_each(from.resources(), kMaxSpawns,
           [&](auto& site) { map.resources.push_back(cell_from(site)); });
  for_each(from.links(), kMaxSpawns, [&](const stored::Link& link) {
    map.links.push_back({place_of(link.from()), place_of(link.to()), link.cost()});
  });
  map.navmesh = numbers(from.navmesh());
  Result<std::vector<maps::MapObject>> objects = maps::read_objects(bytes_of(from.objects()));
  if (!objects) throw Malformed(objects.error());
  map.objects = std::move(*objects);
  return map;
}

sim::MovementTuning read_tuning(const stored::Movement* from) {
  sim::MovementTuning tuning;
  if (from == nullptr) return tuning;
  tuning.give_up_ms = from->give_up_ms();
  tuning.settle_ms = from->settle_ms();
  tuning.avoid_traffic = from->avoid_traffic() ? 1 : 0;
  tuning.split_armies = from->split_armies() ? 1 : 0;
  tuning.bypass_cells = from->bypass_cells();
  tuning.bypass_radii = from->bypass_radii();
  tuning.min_gain_ms = from->min_gain_ms();
  tuning.max_wait_ms = from->max_wait_ms();
  return tuning;
}

sim::Setup read_setup(const stored::Start& start) {
  sim::Setup setup{.map = read_map(present(start.map())),
                   .graph = static_cast<sim::Graph>(start.graph()),
                   .ticks_per_second = start.ticks_per_second(),
                   .path_budget = start.path_budget(),
                   .movement_classes = {},
                   .tuning = read_tuning(start.movement())};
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
                                from.movement_class(), from.sight(), from.size(), from.size_y(),
                                from.gate()});
    require(from.movement_class() < setup.movement_classes.size(), "a type in it has no class");
  });
  for_each(start.units(), kMaxSpawns, [&](const stored::Spawn& from) {
    setup.units.push_back({from.player(), from.type(), place_of(from.place())});
  });
  setup.teams = numbers(start.teams());
  const auto is_team = [](sim::TeamId team) { return team >= 1 && team <= sim::kMaxPlayers; };
  require(setup.teams.size() <= sim::kMaxPlayers && std::ranges::all_of(setup.teams, is_team),
          "it has too many players or teams");
  return setup;
}

game::ModeInfo read_mode(const stored::Mode& from) {
  game::ModeInfo mode{.name = text_of(from.name()),
                      .version = from.version(),
                      .orders = texts_of(from.orders()),
                      .notices = texts_of(from.notices()),
                      .player_fields = texts_of(from.player_fields(), kMaxTrackFields),
                      .effects = texts_of(from.effects()),
                      .sides = texts_of(from.sides(), sim::kMaxPlayers),
                      .co_op = from.co_op()};
  for_each(from.unit_fields(), kMaxTrackFields, [&](const stored::Field& field) {
    mode.unit_fields.push_back({text_of(field.name()), field.secret(), field.is_unit()});
  });
  for_each(from.choices(), kMaxStoredChoices, [&](const stored::Choice& choice) {
    mode.choices.push_back({text_of(choice.name()), texts_of(choice.options(), kMaxStoredChoices)});
    require(!mode.choices.back().options.empty(), "a choice in it has no options");
  });
  std::size_t bytes_left = kMaxStoredScriptBytes;
  for_each(from.script(), kMaxStoredScriptFiles, [&](const stored::ScriptFile& file) {
    mode.script.push_back(
        {text_of(file.name(), kMaxStoredScriptNameBytes), text_of(file.text(), bytes_left)});
    bytes_left -= mode.script.back().text.size();
  });
  return mode;
}

std::shared_ptr<const game::Rules> read_rules(const stored::Start& start) {
  auto rules = std::make_shared<game::Rules>();
  rules->json = text_of(start.rules(), kMaxStoredJsonBytes);
  const Bytes elevations = bytes_of(start.elevations());
  require(elevations.size() == rules->elevations.size(), "it lacks elevations");
  std::ranges::copy(elevations, rules->elevations.begin());
  return rules;
}

std::vector<std::vector<std::uint8_t>> read_picks(const stored::Start& start,
                                                  const std::vector<game::Choice>& choices) {
  std::vector<std::vector<std::uint8_t>> picks;
  Bytes rest = bytes_of(start.picks());
  require(rest.size() == start.player_count() * choices.size(), "its picks do not add up");
  for (; !rest.empty(); rest = rest.subspan(choices.size()))
    picks.emplace_back(rest.data(), rest.data() + choices.size());
  return picks;
}

template <class Number>
std::vector<Number> at_most(const flatbuffers::Vector<Number>* list, std::size_t most) {
  require(list == nullptr || list->size() <= most, "a list in it is too long");
  return numbers(list);
}

// Tables can share one list, so all the lists of a situation together have a limit.
class SituationReader {
 public:
  explicit SituationReader(std::size_t payload_bytes) : items_left_(payload_bytes) {}

  Situation read(const stored::Situation& from) {
    require(from.tick() <= kMaxTicks, "it begins too late");
    Situation situation{.tick = from.tick(),
                        .edits = edits(from.edits()),
                        .slots = slots(from.slots()),
                        .fields = columns(from.fields()),
                        .status = columns(from.status()),
                        .orders = input_at(read_inputs(from.orders()), 0).orders,
                        .rules_json = text_of(from.rules(), kMaxStoredJsonBytes),
                        .given = given(from)};
    for_each(from.players(), sim::kMaxPlayers, [&](const stored::PlayerState& player) {
      Situation::Player& read = situation.players.emplace_back(
          Situation::Player{player.surrendered(), at_most(player.fields(), kMaxTrackFields),
                            at_most(player.status(), kMaxTrackFields), player.defeated()});
      const std::vector<std::uint32_t> halves = at_most(player.random(), 2);
      if (halves.size() == 2) read.random = std::uint64_t{halves[1]} << 32 | halves[0];
    });
    for_each(from.restraints(), sim::kMaxUnits, [&](const stored::Restraint& held) {
      situation.restraints.push_back({held.unit(),
                                      held.frozen_ticks(),
                                      held.push_ticks(),
                                      {held.push().x(), held.push().y()}});
    });
    for_each(from.hordes(), kMaxListed, [&](const stored::Horde& horde) {
      situation.hordes.push_back({horde.player(), horde.number(), horde.teams(),
                                  by_slot(horde.targets()), by_slot(horde.members())});
    });
    for_each(from.reveals(), kMaxListed * sim::kMaxPlayers, [&](const stored::Reveal& reveal) {
      situation.reveals.push_back({reveal.team(), reveal.detects(), cell_from(reveal.middle()),
                                   reveal.radius(), reveal.until()});
    });
    for_each(from.memories(), sim::kMaxPlayers, [&](const stored::Memory& memory) {
      situation.memories.push_back({memory.team(), slots(memory.slots()),
                                    by_slot(memory.real_ids()), columns(memory.fields()),
                                    columns(memory.status()), edits(memory.edits())});
    });
    if (const stored::Kept* kept = from.kept())
      situation.kept = {kept->mode_version(), numbers(kept->bytes())};
    if (from.end_reason() != nullptr)
      situation.outcome = {text_of(from.end_reason()), at_most(from.winners(), kMaxListed)};
    return situation;
  }

 private:
  template <class List>
  const List* counted(const List* list) {
    const std::size_t size = list != nullptr ? list->size() : 0;
    require(size <= items_left_, "its situation repeats itself");
    items_left_ -= size;
    return list;
  }

  template <class Number>
  std::vector<Number> by_slot(const flatbuffers::Vector<Number>* list) {
    return at_most(counted(list), kMaxSpawns);
  }

  std::vector<maps::Edit> edits(const flatbuffers::Vector<const stored::Edit*>* list) {
    std::vector<maps::Edit> read;
    for_each(counted(list), kMaxInputsInChunk,
             [&](const stored::Edit& edit) { read.push_back(edit_of(edit)); });
    return read;
  }

  std::vector<Situation::Slot> slots(const flatbuffers::Vector<const stored::SlotState*>* list) {
    std::vector<Situation::Slot> read;
    for_each(counted(list), kMaxSpawns, [&](const stored::SlotState& slot) {
      read.push_back({{slot.player(), slot.type(), place_of(slot.place())},
                      slot.generation(),
                      slot.known_to()});
    });
    return read;
  }

  Situation::Columns columns(
      const flatbuffers::Vector<flatbuffers::Offset<stored::Numbers>>* list) {
    Situation::Columns read;
    for_each(list, kMaxTrackFields,
             [&](const stored::Numbers& column) { read.push_back(by_slot(column.values())); });
    return read;
  }

  static std::vector<Situation::GivenOrder> given(const stored::Situation& from) {
    std::vector<sim::Order> orders = std::move(read_inputs(from.given())[0].orders);
    const Bytes calls = bytes_of(from.calls());
    require(calls.size() == orders.size(), "its orders do not add up");
    std::vector<Situation::GivenOrder> read;
    for (std::size_t i = 0; i < orders.size(); ++i) {
      read.push_back(
          {std::move(orders[i]), static_cast<Situation::GivenOrder::Call>(calls[i] % 4)});
      if (calls[i] >= 4) read.back().walk = static_cast<sim::OrderKind>(calls[i] / 4 - 1);
    }
    return read;
  }

  std::size_t items_left_;
};

TrackPiece read_track(const stored::Track& from, std::size_t payload_bytes) {
  require(from.slot_count() <= sim::kMaxUnits, "it has too many units");
  std::size_t copied = 0;
  const auto bytes = [&](const flatbuffers::Vector<std::uint8_t>* list) {
    copied += list == nullptr ? 0 : list->size();
    require(copied <= payload_bytes, "its track repeats itself");
    return numbers(list);
  };
  TrackPiece track{from.slot_count()};
  const auto read = [&](const auto* list, std::size_t most) {
    std::vector<TrackPiece::Streams> channels;
    for_each(list, most, [&](const stored::Channel& channel) {
      channels.push_back({bytes(channel.frame()), bytes(channel.gaps()), bytes(channel.changes()),
                          channel.replaces()});
    });
    return channels;
  };
  track.channels = read(from.channels(), kFirstStatus + kMaxTrackFields);
  require(track.channels.size() >= kFirstStatus, "its track lacks a channel");
  std::vector<TrackPiece::Streams> status = read(from.status(), kMaxTrackFields);
  status.resize(kUnitStatusCount);
  std::ranges::move(status, std::inserter(track.channels, track.channels.begin() + kFirstStatus));
  return track;
}

std::vector<UnitEvent> read_events(const stored::Stretch& from, sim::Tick tick) {
  VarintReader steps(bytes_of(from.event_steps())), kinds(bytes_of(from.event_kinds()));
  VarintReader slots(bytes_of(from.event_slots())), generations(bytes_of(from.event_generations()));
  std::vector<UnitEvent> events;
  while (steps.more() && events.size() < kMaxEvents) {
    const std::uint32_t kind = kinds.next();
    events.push_back(
        {tick += steps.next(),
         {static_cast<game::EventKind>(kind >> 8), slots.next() | generations.next() << kSlotBits,
          static_cast<sim::PlayerId>(kind)}});
  }
  require(steps.read_exactly() && kinds.read_exactly() && slots.read_exactly() &&
              generations.read_exactly(),
          "its events do not add up");
  return events;
}

// The players' fields, or their status.
std::vector<std::int32_t> read_rows(Bytes bytes, std::size_t rows) {
  std::vector<std::int32_t> fields;
  VarintReader packed(bytes);
  while (packed.more() && fields.size() < rows * sim::kMaxPlayers * kMaxTrackFields) {
    fields.push_back(packed.next_signed());
  }
  require(packed.read_exactly() && fields.size() % rows == 0, "its players' fields do not add up");
  const std::size_t row = fields.size() / rows;
  for (std::size_t i = row; i < fields.size(); ++i) fields[i] = plus(fields[i], fields[i - row]);
  return fields;
}

template <class Timed>
bool in_order(const std::vector<Timed>& list, const ChunkLabel& label) {
  return list.empty() ||
         (list.front().tick >= label.first_tick && list.back().tick <= label.last_tick &&
          std::ranges::is_sorted(list, {}, &Timed::tick));
}

}  // namespace

Result<ReplayStart> decode_start(Bytes payload) {
  return decode<stored::Start>(payload, [&](const stored::Start& from) {
    game::ModeInfo mode = read_mode(present(from.mode()));
    mode.fog = from.fog();
    require(from.player_count() + mode.sides.size() <= sim::kMaxPlayers,
            "it has too many players or teams");
    Scenario scenario{.map_name = text_of(present(from.map()).name()),
                      .setup = read_setup(from),
                      .ticks = from.planned_ticks(),
                      .script = read_inputs(from.script()),
                      .mode = std::move(mode),
                      .rules = read_rules(from),
                      .fog = from.fog(),
                      .seed = from.seed()};
    scenario.choices = read_picks(from, scenario.mode.choices);
    if (from.situation() != nullptr)
      scenario.situation = std::make_shared<const Situation>(
          SituationReader(payload.size()).read(*from.situation()));
    const std::optional<sim::Tick> snapshot_tick = from.snapshot_tick();
    require(snapshot_tick.value_or(0) <= kMaxTicks, "it begins too late");
    return ReplayStart{.scenario = std::make_shared<const Scenario>(std::move(scenario)),
                       .player_count = from.player_count(),
                       .simulation_version = from.simulation_version(),
                       .product_version = text_of(from.product_version()),
                       .started_unix_s = from.started_unix_s(),
                       .hash = from.hash(),
                       .state_parts = texts_of(from.state_parts()),
                       .state_names = {texts_of(from.path_states()), texts_of(from.move_states())},
                       .snapshot_layout = from.snapshot_layout(),
                       .snapshot_tick = snapshot_tick};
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
                    .events = read_events(from, label.first_tick),
                    .player_fields = read_rows(bytes_of(from.player_fields()), steps + 1),
                    .ground = numbers(from.ground()),
                    .track = read_track(present(from.track()), payload.size()),
                    .player_status = read_rows(bytes_of(from.player_status()), steps + 1)};
    require(unpack_effects(bytes_of(from.effects()), label.first_tick, stretch.effects),
            "its effects do not add up");
    for_each(from.notes(), kMaxNotesInStretch, [&](const stored::Note& note) {
      stretch.notes.push_back({std::clamp(note.tick(), label.first_tick, label.last_tick),
                               static_cast<NoteKind>(note.kind()), note.player(),
                               text_of(note.name()), text_of(note.text())});
    });
    for_each(from.edits(), kMaxInputsInChunk, [&](const stored::Edit& edit) {
      stretch.edits.push_back({edit.tick(), edit_of(edit)});
    });
    for_each(from.host_data(), 2 * kMaxNotesInStretch, [&](const stored::HostData& data) {
      stretch.host_data.push_back(
          {data.tick(), data.id(), at_most(data.bytes(), kMaxHostDataBytes)});
    });
    for_each(from.seats(), sim::kMaxPlayers, [&](const stored::Seat& seat) {
      require(seat.player() >= 1 && seat.player() <= sim::kMaxPlayers,
              "a seat in it has no player");
      stretch.seats.push_back({seat.player(), text_of(seat.name()), seat.bot()});
    });
    require(stretch.inputs.empty() || (stretch.inputs.begin()->first >= label.first_tick &&
                                       stretch.inputs.rbegin()->first < label.last_tick),
            "it has input for another tick");
    require(in_order(stretch.events, label) && in_order(stretch.edits, label) &&
                in_order(stretch.effects, label),
            "its events are out of order");
    return stretch;
  });
}

Result<Save> decode_save_chunk(Bytes payload) {
  return decode<stored::Save>(payload, [&](const stored::Save& save) {
    return Save{SituationReader(payload.size()).read(present(save.situation())),
                numbers(save.bots())};
  });
}

Result<ReplayEnd> decode_end(Bytes payload) {
  return decode<stored::End>(payload, [](const stored::End& end) {
    return ReplayEnd{text_of(end.reason()), text_of(end.result(), kMaxStoredJsonBytes)};
  });
}

}  // namespace tickmarch::server
