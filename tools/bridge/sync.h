// The protocol between the page and the bridge. About twenty times a second, the page posts a
// SyncRequest as JSON. The response is binary: a list of named sections, each with a hash of its
// content. As with HTTP's ETag, the page sends back the hashes that it has, and unchanged sections
// are left out. tools/page/src/model/wire.ts is the other end.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tickmarch/net/types.h"
#include "tickmarch/server/game/status.h"

namespace tickmarch::server {
class Json;
}

namespace tickmarch::tools {

struct SyncRequest {
  std::map<std::string, std::uint32_t, std::less<>> have;  // section hashes, by name
  std::uint32_t news_from = 0;                             // the last frame's newsEnd, or 0
  net::Tick tick = 0;                                      // the replay tick to show
  std::uint8_t team = 0;                                   // whose view a spectator wants
  net::Area camera;
  bool debug = false;
  net::UnitId unit = net::kNoUnit;        // the unit to inspect
  std::optional<std::uint8_t> mesh_type;  // the unit type whose navmesh to draw
  bool traffic = false;                   // with `debug`, list the traffic in the camera's area
};

// These throw server::JsonError.
SyncRequest read_sync_request(const server::Json& json);
std::uint32_t read_unsigned(const server::Json& json);

// One part of a response, with the hash of its bytes.
struct Section {
  Section() = default;
  explicit Section(std::string content);
  template <class T>
  static Section of(std::span<const T> values) {
    return Section(std::string(reinterpret_cast<const char*>(values.data()), values.size_bytes()));
  }

  std::string bytes;
  std::uint32_t hash = 0;
};

// Each section is an 8-byte name, a 32-bit hash, a 32-bit size, and the bytes padded to a multiple
// of 4.
class SyncResponse {
 public:
  explicit SyncResponse(const SyncRequest& sync) : sync_(sync) {}

  void add(std::string_view name, const Section& section);
  std::string take() { return std::move(bytes_); }

 private:
  const SyncRequest& sync_;
  std::string bytes_;
};

// The "units" section: for each unit, 32-bit words with its id, x, y, its player, type and facing
// from bits 0, 8 and 16 on, and then the mode's fields.
class UnitRows {
 public:
  struct Row {
    net::UnitId id;
    std::int32_t x, y;
    net::PlayerId player;
    std::uint8_t type;
    // Of these, the section has only the facing.
    std::int32_t height = 0;
    std::array<std::int32_t, server::kUnitStatusCount> status{};

    bool has_flag(std::int32_t flag) const { return (status[server::kFlagsStatus] & flag) != 0; }
    std::int32_t sight(const net::UnitType& its_type) const;
  };

  explicit UnitRows(std::size_t field_count = 0) : width_(kFixedWords + field_count) {}

  // Returns the new row's fields, zeroed, for the caller to fill.
  std::span<std::int32_t> add(const Row& row);

  std::span<const Row> rows() const { return rows_; }
  Section section() const { return Section::of(std::span(words_)); }

 private:
  static constexpr std::size_t kFixedWords = 4;

  std::size_t width_;
  std::vector<Row> rows_;
  std::vector<std::int32_t> words_;
};

}  // namespace tickmarch::tools
