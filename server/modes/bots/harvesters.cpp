#include "tickmarch/server/modes/bots/harvesters.h"

#include <algorithm>

namespace tickmarch::server::bots {
namespace {

constexpr int kCropWithin = 32;  // cells from home
constexpr int kMostOnACrop = 8;

// The place of the crop that is the fewest steps from home.
std::optional<Vec2> find_crop(const Blackboard& now, const Territory& territory,
                              const game::Crop& crop) {
  const Cell home = cell_of(territory.home().at);
  std::optional<Vec2> best;
  int least = INT32_MAX;
  for (int y = home.y - kCropWithin; y <= home.y + kCropWithin; ++y) {
    for (int x = home.x - kCropWithin; x <= home.x + kCropWithin; ++x) {
      if (!now.contains({x, y}) || crop.symbols.find(static_cast<char>(
                                       now.terrain[now.index_of({x, y})])) == crop.symbols.npos)
        continue;
      // Steps are known only for ground that was open at first, so deeper cells count as far.
      int steps = 4 * kCropWithin + std::abs(x - home.x) + std::abs(y - home.y);
      for (const Cell next : {Cell{x + 1, y}, Cell{x - 1, y}, Cell{x, y + 1}, Cell{x, y - 1}}) {
        if (const int to_it = territory.steps_to(centre_of(next)); to_it >= 0)
          steps = std::min(steps, to_it);
      }
      if (steps < least) least = steps, best = centre_of({x, y});
    }
  }
  return best;
}

int crew_for(const Blackboard& now, int resource) {
  const int third = static_cast<int>(now.workers.size() + 1) / 3;
  return now.has_plenty_of(resource) ? 0 : std::min(third, kMostOnACrop);
}

}  // namespace

void Harvesters::assign(Blackboard& now, const Territory& territory) {
  std::erase_if(crop_of_, [&](const auto& entry) {
    const auto worker = std::ranges::find(now.workers, entry.first, &Entity::id);
    return worker == now.workers.end() || worker->fields[skirmish::Doing] != skirmish::Gathering;
  });
  released_ = game::kNoUnit;
  wanted_ = 0;
  for (std::uint32_t index = 0; index < now.rules.crops.size(); ++index) {
    const game::Crop& crop = now.rules.crops[index];
    const std::optional<Vec2> place = find_crop(now, territory, crop);
    if (!place) continue;
    now.gathered |= static_cast<std::uint8_t>(1U << crop.resource);
    wanted_ += kMostOnACrop / 2;
    const auto is_on_it = [&](const auto& entry) { return entry.second == index; };
    const std::ptrdiff_t lacking =
        crew_for(now, crop.resource) - std::ranges::count_if(crop_of_, is_on_it);
    if (lacking < 0 && released_ == game::kNoUnit) {
      released_ = std::ranges::find_if(crop_of_, is_on_it)->first;
      crop_of_.erase(released_);
    }
    const Entity* worker = min_by(now.workers, [&](const Entity& each) {
      const bool is_free = each.idle() || each.fields[skirmish::Doing] == skirmish::Gathering;
      const bool is_able = (each.traits->resources >> crop.resource & 1) != 0;
      return is_free && is_able && !employs(each.id) && !has_released(each.id)
                 ? Key(each.idle() ? 0 : length_squared(each.at - *place))
                 : Key();
    });
    if (lacking <= 0 || worker == nullptr) continue;
    now.order(skirmish::kGather, {worker->id}, *place);
    crop_of_[worker->id] = index;
  }
}

}  // namespace tickmarch::server::bots
