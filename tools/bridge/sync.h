// What the page asks for some twenty times a second, and the answer. tools/page/src/model/wire.ts
// is the other end.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tickmarch/net/types.h"

namespace tickmarch::server {
class Json;
}

namespace tickmarch::tools {

struct SyncRequest {
  std::map<std::string, std::uint32_t, std::less<>> have;  // the stamps of its sections
  std::uint32_t news_from = 0;                             // a place in the log, or a tick
  net::Tick tick = 0;                                      // of a replay
  std::uint8_t team = 0;                                   // whose view a watcher wants
  net::Area camera;
  bool debug = false;
  net::UnitId unit = net::kNoUnit;        // to inspect
  std::optional<std::uint8_t> mesh_type;  // whose navmesh to draw
};

// These throw server::JsonError.
SyncRequest read_sync_request(const server::Json& json);
std::uint32_t read_unsigned(const server::Json& json);

// Bytes with a stamp, which spares sending them to a page that has them.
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

// Each section is a name of 8 bytes, its stamp, its size, and its bytes padded to a multiple of 4.
class SyncResponse {
 public:
  explicit SyncResponse(const SyncRequest& sync) : sync_(sync) {}

  void add(std::string_view name, const Section& section);
  std::string take() { return std::move(bytes_); }

 private:
  const SyncRequest& sync_;
  std::string bytes_;
};

// A row for each unit: its id, x, y, player + 256 * type, and its fields.
class UnitRows {
 public:
  struct Row {
    net::UnitId id;
    std::int32_t x, y;
    net::PlayerId player;
    std::uint8_t type;
  };

  explicit UnitRows(std::size_t field_count = 0) : width_(kFixedWords + field_count) {}

  // Returns its fields, which are 0.
  std::span<std::int32_t> add(const Row& row);
  template <class Wanted>
  void keep(Wanted wanted) {
    std::size_t kept = 0;
    for (std::size_t index = 0; index < size(); ++index) {
      if (!wanted((*this)[index])) continue;
      if (kept != index) std::copy_n(&words_[index * width_], width_, &words_[kept * width_]);
      ++kept;
    }
    words_.resize(kept * width_);
  }

  std::size_t size() const { return words_.size() / width_; }
  Row operator[](std::size_t index) const;
  Section section() const { return Section::of(std::span(words_)); }

 private:
  static constexpr std::size_t kFixedWords = 4;

  std::size_t width_;
  std::vector<std::int32_t> words_;
};

}  // namespace tickmarch::tools
