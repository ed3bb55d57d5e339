#include <replay_generated.h>

#include <algorithm>
#include <utility>

#include "tickmarch/maps/formats/stored_objects.h"
#include "tickmarch/server/game/replay/contents.h"
#include "tickmarch/server/game/slots/unit_id.h"

// Each part is made in a statement of its own: the order of a call's arguments is the compiler's
// choice, and would decide the order of the bytes.
namespace tickmarch::server {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

stored::Place stored_place(Place place) { return {place.at.x, place.at.y, place.height}; }
stored::Cell stored_cell(Cell cell) { return {cell.x, cell.y}; }

template <class Items, class Convert>
auto converted(const Items& items, Convert convert) {
  std::vector<decltype(convert(*items.begin()))> list;
  list.reserve(items.size());
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

auto add_text(Builder& builder, const std::string& text) {
  return builder.CreateString(text.data(), std::min(text.size(), kMaxStoredTextBytes));
}

stored::Edit stored_edit(const GroundEdit& made) {
  const auto [kind, cells, ground] = made.edit;
  return {made.tick, stored_cell(cells.low), stored_cell(cells.high),
          static_cast<std::uint32_t>(kind) | ground << 8};
}

auto add_texts(Builder& builder, const std::vector<std::string>& texts) {
  return builder.CreateVector(
      converted(texts, [&](const std::string& text) { return add_text(builder, text); }));
}

auto add_bytes(Builder& builder, Bytes bytes) {
  using Stored = Offset<flatbuffers::Vector<std::uint8_t>>;
  return bytes.empty() ? Stored() : Stored(builder.CreateVector(bytes.data(), bytes.size()).o);
}

template <class Root>
Buffer finished(Builder& builder, Offset<Root> root) {
  builder.Finish(root);
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

Offset<stored::Inputs> add_inputs(Builder& builder, const Script& script) {
  if (script.empty()) return {};
  Buffer orders, units, data;
  std::vector<stored::Edit> edits;
  sim::Tick last_tick = 0;
  sim::UnitId last_unit = 0;
  for (const auto& [tick, input] : script) {
    for (const sim::Order& order : input.orders) {
      const std::array<std::int64_t, 12> numbers = {tick - std::exchange(last_tick, tick),
                                                    order.player,
                                                    static_cast<int>(order.kind),
                                                    order.queued,
                                                    std::ssize(order.units),
                                                    std::ssize(order.data),
                                                    order.to.at.x,
                                                    order.to.at.y,
                                                    order.to.height,
                                                    order.target,
                                                    order.facing.x,
                                                    order.facing.y};
      for (const std::int64_t number : numbers)
        put_signed(orders, static_cast<std::int32_t>(number));
      for (const sim::UnitId unit : order.units)
        put_signed(units, minus(unit, std::exchange(last_unit, unit)));
      data.insert(data.end(), order.data.begin(), order.data.end());
    }
    for (const maps::Edit& edit : input.edits) edits.push_back(stored_edit({tick, edit}));
  }
  return stored::CreateInputsDirect(builder, &orders, &units, &data, &edits);
}

Offset<stored::Map> add_map(Builder& builder, const maps::Map& map, const std::string& name) {
  const auto stored_name = add_text(builder, name);
  const auto cells = add_bytes(builder, map.terrain.cells());
  const auto starts = builder.CreateVectorOfStructs(converted(map.starts, stored_cell));
  const auto links = builder.CreateVectorOfStructs(converted(map.links, [](const maps::Link& link) {
    return stored::Link(stored_place(link.from), stored_place(link.to), link.cost);
  }));
  const auto navmesh = add_bytes(builder, map.navmesh);
  const auto resources = builder.CreateVectorOfStructs(converted(map.resources, stored_cell));
  const auto objects = add_bytes(builder, maps::write_objects(map.objects));
  return stored::CreateMap(builder, stored_name, map.terrain.width(), map.terrain.height(), cells,
                           starts, links, navmesh, resources, objects);
}

Offset<stored::Mode> add_mode(Builder& builder, const game::ModeInfo& mode) {
  const auto name = add_text(builder, mode.name);
  const auto orders = add_texts(builder, mode.orders);
  const auto notices = add_texts(builder, mode.notices);
  const auto fields = builder.CreateVector(converted(mode.unit_fields, [&](const auto& field) {
    return stored::CreateField(builder, add_text(builder, field.name), field.secret, field.is_unit);
  }));
  const auto player_fields = add_texts(builder, mode.player_fields);
  const auto effects = add_texts(builder, mode.effects);
  const auto sides = add_texts(builder, mode.sides);
  const auto choices = builder.CreateVector(converted(mode.choices, [&](const auto& choice) {
    const auto choice_name = add_text(builder, choice.name);
    return stored::CreateChoice(builder, choice_name, add_texts(builder, choice.options));
  }));
  const auto script = builder.CreateVector(converted(mode.script, [&](const auto& file) {
    const auto file_name = builder.CreateString(file.name);
    return stored::CreateScriptFile(builder, file_name, builder.CreateString(file.text));
  }));
  return stored::CreateMode(builder, name, mode.version, orders, notices, fields, player_fields,
                            effects, sides, choices, mode.co_op, script);
}

Offset<stored::Movement> add_movement(Builder& builder, const sim::MovementTuning& tuning) {
  return stored::CreateMovement(builder, tuning.give_up_ms, tuning.settle_ms,
                                tuning.avoid_traffic != 0, tuning.split_armies != 0,
                                tuning.bypass_cells, tuning.bypass_radii, tuning.min_gain_ms,
                                tuning.max_wait_ms);
}

auto add_edits(Builder& builder, const std::vector<maps::Edit>& edits) {
  return builder.CreateVectorOfStructs(
      converted(edits, [](const maps::Edit& edit) { return stored_edit({0, edit}); }));
}

auto add_slots(Builder& builder, const std::vector<Situation::Slot>& slots) {
  return builder.CreateVectorOfStructs(converted(slots, [](const Situation::Slot& slot) {
    return stored::SlotState(stored_place(slot.unit.place), slot.generation, slot.known_to,
                             slot.unit.player, slot.unit.type);
  }));
}

auto add_columns(Builder& builder, const Situation::Columns& columns) {
  return builder.CreateVector(converted(
      columns, [&](const auto& column) { return stored::CreateNumbersDirect(builder, &column); }));
}

Offset<stored::PlayerState> add_player(Builder& builder, const Situation::Player& player) {
  const std::uint64_t state = player.random.value_or(0);
  const std::vector<std::uint32_t> random = {static_cast<std::uint32_t>(state),
                                             static_cast<std::uint32_t>(state >> 32)};
  return stored::CreatePlayerStateDirect(builder, player.surrendered, &player.fields,
                                         &player.status, player.defeated,
                                         player.random ? &random : nullptr);
}

Offset<stored::Memory> add_memory(Builder& builder, const Situation::Memory& memory) {
  const auto slots = add_slots(builder, memory.slots);
  const auto ids = builder.CreateVector(memory.real_ids);
  const auto fields = add_columns(builder, memory.fields);
  const auto status = add_columns(builder, memory.status);
  return stored::CreateMemory(builder, memory.team, slots, ids, fields, status,
                              add_edits(builder, memory.edits));
}

Offset<stored::Situation> add_situation(Builder& builder, const Situation* situation) {
  if (situation == nullptr) return {};
  const auto add_each = [&](const auto& items, auto add) {
    return builder.CreateVector(
        converted(items, [&](const auto& item) { return add(builder, item); }));
  };
  const auto edits = add_edits(builder, situation->edits);
  const auto slots = add_slots(builder, situation->slots);
  const auto fields = add_columns(builder, situation->fields);
  const auto status = add_columns(builder, situation->status);
  const auto players = add_each(situation->players, add_player);
  const auto orders = add_inputs(builder, {{0, {.orders = situation->orders}}});
  const auto rules = builder.CreateString(situation->rules_json);
  const auto given = add_inputs(
      builder,
      {{0, {.orders = converted(situation->given, [](const auto& one) { return one.order; })}}});
  const auto calls = builder.CreateVector(converted(situation->given, [](const auto& one) {
    return static_cast<std::uint8_t>(static_cast<int>(one.call) +
                                     (one.walk ? 4 * (1 + static_cast<int>(*one.walk)) : 0));
  }));
  const auto restraints =
      builder.CreateVectorOfStructs(converted(situation->restraints, [](const auto& held) {
        return stored::Restraint(held.unit, held.frozen_ticks, held.push_ticks,
                                 {held.push.x, held.push.y});
      }));
  const auto hordes = add_each(situation->hordes, [](Builder& into, const Situation::Horde& horde) {
    return stored::CreateHordeDirect(into, horde.player, horde.number, horde.teams, &horde.targets,
                                     &horde.members);
  });
  const auto reveals =
      builder.CreateVectorOfStructs(converted(situation->reveals, [](const auto& reveal) {
        return stored::Reveal(stored_cell(reveal.middle), reveal.radius, reveal.until, reveal.team,
                              reveal.detects);
      }));
  const auto memories = add_each(situation->memories, add_memory);
  const auto kept = situation->kept
                        ? stored::CreateKeptDirect(builder, situation->kept->mode_version,
                                                   &situation->kept->bytes)
                        : Offset<stored::Kept>();
  const std::optional<game::Outcome>& outcome = situation->outcome;
  const auto reason = outcome ? add_text(builder, outcome->reason) : Offset<flatbuffers::String>();
  const auto winners = add_bytes(builder, outcome ? Bytes(outcome->winners) : Bytes());
  return stored::CreateSituation(builder, situation->tick, edits, slots, fields, status, players,
                                 orders, rules, given, calls, restraints, hordes, reveals, memories,
                                 kept, reason, winners);
}

// Similar streams are stored together, which compresses better. `sizes` gets the builder's size at
// each boundary between groups.
Offset<stored::Track> add_track(Builder& builder, const TrackPiece& track,
                                std::vector<std::size_t>& sizes) {
  const auto add_all = [&](Buffer TrackPiece::Streams::* stream, bool motion_differs) {
    std::size_t channel = 0;
    return converted(track.channels, [&](const TrackPiece::Streams& streams) {
      if (channel == kX || (channel == kState && motion_differs))
        sizes.push_back(builder.GetSize());
      ++channel;
      return add_bytes(builder, streams.*stream);
    });
  };
  const auto frames = add_all(&TrackPiece::Streams::frame, true);
  const auto changes = add_all(&TrackPiece::Streams::changes, true);
  const auto gaps = add_all(&TrackPiece::Streams::gaps, false);
  sizes.push_back(builder.GetSize());
  const auto is_used = [&](std::size_t i) { return !frames[i].IsNull() || !gaps[i].IsNull(); };
  std::size_t status_end = std::min<std::size_t>(kFirstField, track.channels.size());
  while (status_end > kFirstStatus && !is_used(status_end - 1)) --status_end;
  std::vector<Offset<stored::Channel>> channels, status;
  for (std::size_t i = 0; i < track.channels.size(); ++i) {
    if (is_status(i) && i >= status_end) continue;
    (is_status(i) ? status : channels)
        .push_back(stored::CreateChannel(builder, frames[i], gaps[i], changes[i],
                                         track.channels[i].replaces));
  }
  return stored::CreateTrackDirect(builder, track.slot_count, &channels,
                                   status.empty() ? nullptr : &status);
}

// `fields` has a row for each tick of the stretch.
Buffer packed_rows(const Stretch& stretch, std::span<const std::int32_t> fields) {
  const std::size_t row = fields.size() / (stretch.hashes.size() + 1);
  Buffer packed;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    put_signed(packed, minus(fields[i], i < row ? 0 : fields[i - row]));
  }
  return packed;
}

}  // namespace

Buffer encode_start(const ReplayStart& start) {
  Builder builder;
  const Scenario& scenario = *start.scenario;
  const sim::Setup& setup = scenario.setup;
  const auto product_version = add_text(builder, start.product_version);
  const auto mode = add_mode(builder, start.scenario->mode);
  const auto map = add_map(builder, setup.map, scenario.map_name);
  const auto classes = builder.CreateVector(
      converted(setup.movement_classes, [&](const sim::MovementClass& movement) {
        const auto name = add_text(builder, movement.name);
        return stored::CreateMovementClass(builder, name, add_bytes(builder, movement.costs),
                                           movement.flies);
      }));
  const auto types = builder.CreateVector(converted(setup.unit_types, [&](const auto& type) {
    return stored::CreateUnitType(builder, add_text(builder, type.name), type.radius, type.speed,
                                  type.acceleration, type.turn_rate, type.mass, type.movement_class,
                                  type.sight, type.size, type.size_y, type.gate);
  }));
  const auto units = builder.CreateVectorOfStructs(converted(setup.units, [](const auto& spawn) {
    return stored::Spawn(stored_place(spawn.place), spawn.player, spawn.type);
  }));
  const auto script = add_inputs(builder, scenario.script);
  const auto parts = add_texts(builder, start.state_parts);
  const auto path_states = add_texts(builder, start.state_names.path);
  const auto move_states = add_texts(builder, start.state_names.move);
  const auto teams = add_bytes(builder, setup.teams);
  const auto rules = builder.CreateString(scenario.rules->json);
  const auto elevations = add_bytes(builder, scenario.rules->elevations);
  const auto movement = add_movement(builder, setup.tuning);
  Buffer options;
  for (int player = 1; player <= start.player_count; ++player) {
    for (std::size_t choice = 0; choice < scenario.mode.choices.size(); ++choice) {
      if (scenario.mode.choices[choice].options.empty()) continue;
      options.push_back(static_cast<std::uint8_t>(
          option_chosen(scenario, static_cast<sim::PlayerId>(player), choice)));
    }
  }
  const auto picks = add_bytes(builder, options);
  const auto situation = add_situation(builder, scenario.situation.get());
  return finished(
      builder, stored::CreateStart(
                   builder, start.simulation_version, product_version, mode, start.started_unix_s,
                   map, static_cast<std::uint8_t>(setup.graph), setup.ticks_per_second,
                   setup.path_budget, classes, types, units, scenario.ticks, script, start.hash,
                   parts, path_states, move_states, static_cast<std::uint8_t>(start.player_count),
                   teams, scenario.fog, scenario.seed, rules, elevations, movement, picks,
                   situation, start.snapshot_layout, start.snapshot_tick));
}

Buffer encode_stretch(const Stretch& stretch, std::vector<std::size_t>* block_starts) {
  Builder builder;
  std::vector<std::size_t> sizes;
  const auto track = add_track(builder, stretch.track, sizes);
  const auto inputs = add_inputs(builder, stretch.inputs);
  const auto notes = converted(stretch.notes, [&](const Note& note) {
    const auto name = add_text(builder, note.name);
    return stored::CreateNote(builder, note.tick, static_cast<std::uint16_t>(note.kind),
                              note.player, name, add_text(builder, note.text));
  });
  Buffer steps, kinds, slots, generations;
  sim::Tick last_tick = stretch.label.first_tick;
  for (const auto& [tick, event] : stretch.events) {
    put_varint(steps, tick - std::exchange(last_tick, tick));
    put_varint(kinds, static_cast<std::uint32_t>(event.kind) << 8 | event.player);
    put_varint(slots, game::slot_of(event.unit));
    put_varint(generations, event.unit >> kSlotBits);
  }
  const std::vector<stored::Edit> edits = converted(stretch.edits, stored_edit);
  const Buffer fields = packed_rows(stretch, stretch.player_fields);
  const bool has_status =
      std::ranges::any_of(stretch.player_status, [](int bits) { return bits != 0; });
  const Buffer status = has_status ? packed_rows(stretch, stretch.player_status) : Buffer();
  const Buffer effects = pack_effects(stretch.effects, stretch.label.first_tick);
  const auto host_data = converted(stretch.host_data, [&](const HostData& data) {
    return stored::CreateHostDataDirect(builder, data.tick, data.id, &data.bytes);
  });
  const auto seats = converted(stretch.seats, [&](const ReplaySeat& seat) {
    return stored::CreateSeat(builder, seat.player, add_text(builder, seat.name), seat.bot);
  });
  const auto unless_empty = [](const auto& list) { return list.empty() ? nullptr : &list; };
  Buffer payload = finished(
      builder,
      stored::CreateStretchDirect(builder, inputs, &stretch.hashes, &stretch.part_hashes, track,
                                  &notes, &steps, &kinds, &slots, &generations, &edits, &fields,
                                  &stretch.ground, unless_empty(status), unless_empty(effects),
                                  unless_empty(host_data), unless_empty(seats)));
  // A FlatBuffer is built from its end.
  std::ranges::reverse(sizes);
  if (block_starts != nullptr)
    *block_starts = converted(sizes, [&](std::size_t size) { return payload.size() - size; });
  return payload;
}

Buffer encode_save_chunk(const Save& save) {
  Builder builder;
  const auto situation = add_situation(builder, &save.situation);
  return finished(builder, stored::CreateSave(builder, situation, add_bytes(builder, save.bots)));
}

Buffer encode_end(const ReplayEnd& end) {
  Builder builder;
  const auto reason = add_text(builder, end.reason);
  return finished(builder,
                  stored::CreateEnd(builder, reason, builder.CreateString(end.result_json)));
}

}  // namespace tickmarch::server
