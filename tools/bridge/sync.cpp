#include "tickmarch/tools/bridge/sync.h"

#include <array>
#include <bit>

#include "tickmarch/server/game/text/json.h"

namespace tickmarch::tools {
namespace {

static_assert(std::endian::native == std::endian::little, "the page reads words as they lie");

constexpr std::size_t kNameBytes = 8;
constexpr std::size_t kMaxSections = 32;

}  // namespace

std::uint32_t read_unsigned(const server::Json& json) {
  return static_cast<std::uint32_t>(json.number(0, UINT32_MAX));
}

SyncRequest read_sync_request(const server::Json& json) {
  json.allow_keys(
      {"have", "newsFrom", "tick", "team", "camera", "debug", "unit", "meshType", "traffic"});
  SyncRequest sync;
  for (const server::Json& hash : json.members_of("have", kMaxSections)) {
    sync.have.emplace(hash.key(), read_unsigned(hash));
  }
  if (const auto from = json.find("newsFrom")) sync.news_from = read_unsigned(*from);
  if (const auto tick = json.find("tick")) sync.tick = read_unsigned(*tick);
  if (const auto team = json.find("team")) {
    sync.team = static_cast<std::uint8_t>(team->integer(0, net::kMaxPlayers));
  }
  if (const auto camera = json.find("camera")) {
    const auto side = [&](const char* key) { return (*camera)[key].integer(0, net::kMaxMapSide); };
    sync.camera = {side("x"), side("y"), side("width"), side("height")};
  }
  if (const auto debug = json.find("debug")) sync.debug = debug->boolean();
  if (const auto unit = json.find("unit")) sync.unit = read_unsigned(*unit);
  if (const auto type = json.find("meshType")) {
    sync.mesh_type = static_cast<std::uint8_t>(type->integer(0, UINT8_MAX));
  }
  if (const auto traffic = json.find("traffic")) sync.traffic = traffic->boolean();
  return sync;
}

Section::Section(std::string content)
    : bytes(std::move(content)),
      hash(static_cast<std::uint32_t>(std::hash<std::string>()(bytes))) {}

void SyncResponse::add(std::string_view name, const Section& section) {
  const auto had = sync_.have.find(name);
  if (had != sync_.have.end() && had->second == section.hash) return;
  const std::array head{section.hash, static_cast<std::uint32_t>(section.bytes.size())};
  bytes_.append(name).append(kNameBytes - name.size(), ' ');
  bytes_.append(reinterpret_cast<const char*>(head.data()), sizeof head);
  bytes_.append(section.bytes).append(-section.bytes.size() % 4, '\0');
}

std::int32_t UnitRows::Row::sight(const net::UnitType& its_type) const {
  const std::int32_t column = status[server::kSightStatus];
  return column > 0 ? column - 1 : its_type.sight;
}

std::span<std::int32_t> UnitRows::add(const Row& row) {
  const std::int32_t facing = std::clamp(row.status[server::kFacingStatus], 0, 256);
  words_.insert(words_.end(), {static_cast<std::int32_t>(row.id), row.x, row.y,
                               row.player | row.type << 8 | facing << 16});
  rows_.push_back(row);
  words_.resize(words_.size() + width_ - kFixedWords);
  return std::span(words_).last(width_ - kFixedWords);
}

}  // namespace tickmarch::tools
