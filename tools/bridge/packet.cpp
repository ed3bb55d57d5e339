#include "tickmarch/tools/bridge/packet.h"

#include <array>
#include <bit>

#include "tickmarch/server/game/scenario/json.h"

namespace tickmarch::tools {
namespace {

static_assert(std::endian::native == std::endian::little, "the page reads words as they lie");

constexpr std::size_t kNameBytes = 8;
constexpr std::size_t kMaxSections = 32;

}  // namespace

std::uint32_t read_unsigned(const server::Json& json) {
  return static_cast<std::uint32_t>(json.number(0, UINT32_MAX));
}

Ask read_ask(const server::Json& json) {
  json.allow_keys({"have", "newsFrom", "tick", "team", "camera", "debug", "unit", "meshType"});
  Ask ask;
  if (const auto have = json.find("have")) {
    for (const server::Json& stamp : have->members(kMaxSections)) {
      ask.have.emplace(stamp.key(), read_unsigned(stamp));
    }
  }
  if (const auto from = json.find("newsFrom")) ask.news_from = read_unsigned(*from);
  if (const auto tick = json.find("tick")) ask.tick = read_unsigned(*tick);
  if (const auto team = json.find("team")) {
    ask.team = static_cast<std::uint8_t>(team->integer(0, net::kMaxPlayers));
  }
  if (const auto camera = json.find("camera")) {
    const auto side = [&](const char* key) { return (*camera)[key].integer(0, net::kMaxMapSide); };
    ask.camera = {side("x"), side("y"), side("width"), side("height")};
  }
  if (const auto debug = json.find("debug")) ask.debug = debug->boolean();
  if (const auto unit = json.find("unit")) ask.unit = read_unsigned(*unit);
  if (const auto type = json.find("meshType")) {
    ask.mesh_type = static_cast<std::uint8_t>(type->integer(0, UINT8_MAX));
  }
  return ask;
}

Section::Section(std::string content)
    : bytes(std::move(content)),
      stamp(static_cast<std::uint32_t>(std::hash<std::string>()(bytes))) {}

void Packet::add(std::string_view name, const Section& section) {
  const auto had = ask_.have.find(name);
  if (had != ask_.have.end() && had->second == section.stamp) return;
  const std::array head{section.stamp, static_cast<std::uint32_t>(section.bytes.size())};
  bytes_.append(name).append(kNameBytes - name.size(), ' ');
  bytes_.append(reinterpret_cast<const char*>(head.data()), sizeof head);
  bytes_.append(section.bytes).append(-section.bytes.size() % 4, '\0');
}

std::span<std::int32_t> UnitRows::add(const Row& row) {
  words_.insert(words_.end(),
                {static_cast<std::int32_t>(row.id), row.x, row.y, row.player | row.type << 8});
  words_.resize(words_.size() + width_ - kFixedWords);
  return std::span(words_).last(width_ - kFixedWords);
}

UnitRows::Row UnitRows::operator[](std::size_t index) const {
  const std::int32_t* words = &words_[index * width_];
  return {static_cast<net::UnitId>(words[0]), words[1], words[2],
          static_cast<net::PlayerId>(words[3]), static_cast<std::uint8_t>(words[3] >> 8)};
}

}  // namespace tickmarch::tools
