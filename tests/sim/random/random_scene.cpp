#include "tickmarch/tests/sim/random/random_scene.h"

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/maps/navmesh/bake.h"
#include "tickmarch/maps/random.h"

namespace tickmarch::sim {
namespace {

// Every map has a west and an east room, and the ground between them makes its kind.
class SceneMaker {
 public:
  explicit SceneMaker(Random& random) : random_(random) {}

  RandomScene make() {
    setup_.ticks_per_second = any_of(std::array{10, 20, 20, 30, 60});
    setup_.graph = one_in(2) ? Graph::Grid : Graph::Navmesh;
    make_map();
    make_types();
    for (int groups = random_.between(1, 4); groups > 0; --groups) add_group();
    for (int idle = one_in(2) ? random_.between(1, 6) : 0; idle > 0; --idle) {
      spawn_near(point_in(any_of(one_in(4) ? rooms_ : narrows_)), any_type(), 1);
    }
    if (one_in(4)) add_enemies();
    if (one_in(2)) transpose();
    if (setup_.graph == Graph::Navmesh && !maps::bake(setup_.map, profiles_of(setup_))) {
      throw std::runtime_error("the scene's map cannot be baked");
    }
    return std::move(scene_);
  }

 private:
  static constexpr int kRoomWidth = 14;

  bool one_in(int chances) { return random_.below(chances) == 0; }
  template <class List>
  typename List::value_type any_of(const List& list) {
    return list[random_.below(static_cast<int>(list.size()))];
  }
  std::uint8_t any_type() { return any_of(std::array<std::uint8_t, 4>{0, 0, 1, 2}); }
  Vec2 point_in(CellRect cells) {
    const maps::Box box = maps::box_of(cells);
    return {random_.between(box.low.x, box.high.x - 1), random_.between(box.low.y, box.high.y - 1)};
  }
  Vec2 onto_map(Vec2 at) const {
    return {std::clamp(at.x, 0, terrain_.width() * kCell - 1),
            std::clamp(at.y, 0, terrain_.height() * kCell - 1)};
  }
  void dig(Cell low, Cell high) {
    terrain_.fill({low, high}, maps::kPlain);
    narrows_.push_back({low, high});
  }

  void make_map() {
    const int height = random_.between(18, 26), middle = random_.between(6, 14);
    const int west = kRoomWidth, east = west + middle - 1;
    terrain_ = maps::Terrain(east + 1 + kRoomWidth, height);
    rooms_ = {{{0, 0}, {west - 1, height - 1}}, {{east + 1, 0}, {east + kRoomWidth, height - 1}}};
    const CellRect between{{west, 0}, {east, height - 1}};
    const int kind = random_.below(6);
    if (kind == 0) return plant_trees(between);
    terrain_.fill(between, maps::kCliff);
    const CellRect upper{between.low, {east, height / 2 - 1}};
    const CellRect lower{{west, height / 2}, between.high};
    if (kind != 1 || one_in(2)) dig_lane(upper);
    if (kind == 1) add_links(lower);
    if (kind == 2) dig_lane(lower);
    if (kind == 3) dig_dead_end(lower);
    if (kind == 4) {  // a side passage off the lane
      const CellRect lane = narrows_.back();
      const int x = random_.between(west + 1, east - 3);
      dig({x, narrows_.front().low.y}, {x + random_.below(3), lane.high.y + random_.between(3, 8)});
    }
  }

  void plant_trees(CellRect area) {
    narrows_.push_back(area);
    for (int trees = random_.below(16); trees > 0; --trees) {
      const Cell cell = cell_of(point_in(area));
      terrain_.fill({cell, {cell.x + random_.below(2), cell.y}}, maps::kCliff);
    }
  }

  // From room to room. It may have two bends, and change its width there.
  void dig_lane(CellRect area) {
    const auto any_row = [&] { return random_.between(area.low.y + 1, area.high.y - 4); };
    const int extra = random_.below(4), y = any_row();
    if (!one_in(3)) return dig({area.low.x, y}, {area.high.x, y + extra});
    const int x = random_.between(area.low.x + 1, area.high.x - 4), other_y = any_row();
    dig({area.low.x, y}, {x + extra, y + extra});
    dig({x, std::min(y, other_y)}, {x + extra, std::max(y, other_y) + extra});
    dig({x, other_y}, {area.high.x, other_y + (one_in(2) ? extra : random_.below(4))});
  }

  void dig_dead_end(CellRect area) {
    const int extra = random_.below(3), y = area.low.y + 1;
    const int end = random_.between(area.low.x + 3, area.high.x - 1);
    dig({area.low.x, y}, {end, y + extra});
    if (one_in(3)) dig({end - extra, y}, {end, area.high.y - 1});
  }

  void add_links(CellRect area) {
    const auto beside = [&](int x) {
      return Place{centre_of({x, random_.between(area.low.y, area.high.y - 3)})};
    };
    const Place west = beside(area.low.x - 3), east = beside(area.high.x + 3);
    setup_.map.links = {{west, east}};
    if (!one_in(3)) setup_.map.links.push_back({east, west});
    for (const Place end : {west, east}) narrows_.push_back({cell_of(end.at), cell_of(end.at)});
  }

  void make_types() {
    for (const auto& [least, most] : {std::pair(25, 45), {45, 70}, {70, 140}}) {
      UnitType type{.name = "up to " + std::to_string(most),
                    .radius = random_.between(least, most) * kCell / 100,
                    .speed = random_.between(2 * kCell, 6 * kCell)};
      if (one_in(4)) type.acceleration = random_.between(4 * kCell, 16 * kCell);
      if (one_in(6)) type.turn_rate = random_.between(180, 720);
      setup_.unit_types.push_back(type);
    }
  }

  bool is_clear_of_walls(Vec2 at, Coord radius) const {
    const Cell low = cell_of(at - Vec2{radius, radius}), high = cell_of(at + Vec2{radius, radius});
    if (!terrain_.contains(CellRect{low, high})) return false;
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        if (terrain_.at({x, y}) != maps::kPlain) return false;
      }
    }
    return true;
  }

  // It looks further and further off for a free place.
  std::optional<UnitId> spawn_near(Vec2 middle, std::uint8_t type, PlayerId player) {
    const Coord radius = setup_.unit_types[type].radius;
    for (Coord reach = 0; reach < 6 * kCell; reach += kCell / 16) {
      const Vec2 at = middle + Vec2{random_.between(-reach, reach), random_.between(-reach, reach)};
      const auto touches = [&](const Spawn& other) {
        return within(at, other.place.at, radius + setup_.unit_types[other.type].radius);
      };
      if (!is_clear_of_walls(at, radius) || std::ranges::any_of(setup_.units, touches)) continue;
      setup_.units.push_back({player, type, {at}});
      return static_cast<UnitId>(setup_.units.size() - 1);
    }
    return std::nullopt;
  }

  Vec2 choose_goal(int from_room) {
    const int choice = random_.below(8);
    if (choice == 0) {
      return onto_map({random_.below(2) * terrain_.width() * kCell,
                       random_.below(2) * terrain_.height() * kCell});
    }
    if (choice <= 2) return point_in(any_of(narrows_));
    if (choice <= 4 && !scene_.orders.empty()) {
      const Vec2 shift{random_.between(-kCell, kCell), random_.between(-kCell, kCell)};
      return onto_map(scene_.orders.back().order.to.at + shift);
    }
    return point_in(rooms_[1 - from_room]);
  }

  void add_group() {
    const int room = static_cast<int>(scene_.orders.size() % 2);
    const Vec2 start = point_in(one_in(4) ? any_of(narrows_) : rooms_[room]);
    Order order{.kind = one_in(5) ? OrderKind::Formation : OrderKind::Move,
                .to = {choose_goal(room)}};
    const bool mixed = one_in(3);
    const std::uint8_t usual = any_type();
    const int most = mixed || usual == 0 ? 12 : 4;
    for (int count = one_in(4) ? 1 : random_.between(2, most); count > 0; --count) {
      if (const auto unit = spawn_near(start, mixed ? any_type() : usual, 1)) {
        order.units.push_back(*unit);
      }
    }
    const auto tick = static_cast<Tick>(one_in(3) ? random_.below(3 * setup_.ticks_per_second) : 0);
    if (!order.units.empty()) scene_.orders.push_back({tick, order});
  }

  // In the middle of a room, so that the largest unit can pass on either side.
  void add_enemies() {
    const CellRect room = any_of(rooms_);
    const CellRect middle{{room.low.x + 6, 7}, {room.high.x - 6, room.high.y - 7}};
    for (int count = random_.between(1, 4); count > 0; --count) {
      if (spawn_near(point_in(middle), static_cast<std::uint8_t>(random_.below(2)), 2) &&
          maps::distance_to(setup_.units.back().place.at, middle) > kCell) {
        setup_.units.pop_back();
      }
    }
  }

  void transpose() {
    const auto flip = [](Place& place) { std::swap(place.at.x, place.at.y); };
    maps::Terrain turned(terrain_.height(), terrain_.width());
    for (int y = 0; y < terrain_.height(); ++y) {
      for (int x = 0; x < terrain_.width(); ++x) turned.fill({{y, x}, {y, x}}, terrain_.at({x, y}));
    }
    terrain_ = std::move(turned);
    for (Spawn& spawn : setup_.units) flip(spawn.place);
    for (RandomScene::TimedOrder& timed : scene_.orders) flip(timed.order.to);
    for (maps::Link& link : setup_.map.links) {
      flip(link.from);
      flip(link.to);
    }
  }

  Random& random_;
  RandomScene scene_;
  Setup& setup_ = scene_.setup;
  maps::Terrain& terrain_ = setup_.map.terrain;
  std::vector<CellRect> rooms_, narrows_;
};

// A unit that is too large to leave the pocket in which it stands may cut a lane for good.
bool can_all_reach_a_room(const Setup& setup) {
  const Result<World> world = World::create(setup);
  if (!world) throw std::runtime_error(world.error());
  const maps::Terrain& map = setup.map.terrain;
  const std::array rooms{Place{centre_of({3, 3})},
                         Place{centre_of({map.width() - 4, map.height() - 4})}};
  return std::ranges::all_of(setup.units, [&](const Spawn& spawn) {
    const ProfileId profile = profile_id(setup, setup.unit_types[spawn.type]);
    const auto region = [&](Place place) { return world->navigator().region(profile, place); };
    return region(spawn.place) == region(rooms[0]) || region(spawn.place) == region(rooms[1]);
  });
}

}  // namespace

RandomScene random_scene(std::uint64_t seed) {
  for (Random random(seed);;) {
    RandomScene scene = SceneMaker(random).make();
    if (can_all_reach_a_room(scene.setup)) return scene;
  }
}

}  // namespace tickmarch::sim
