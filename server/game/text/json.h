// A JSON or TOML document in which each value knows its line and its path, so that an error can
// name both. JsonDocument owns the values as a flat tree in document order, and Json is a cheap
// handle to one of them. Each accessor checks the type and the range, so a reader needs no checks
// of its own. Depth and size are bounded, since the text is untrusted.
#pragma once

#include <cstdint>
#include <deque>
#include <initializer_list>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tickmarch::server {

inline constexpr int kMaxJsonDepth = 16;
inline constexpr std::size_t kMaxJsonValues = 8'000'000;

// Thrown by everything here, and turned into a Result by the reader of each format.
struct JsonError : std::runtime_error {
  JsonError(int line_number, const std::string& why) : runtime_error(why), line(line_number) {}

  int line;
};

struct JsonDocument {
  enum class Kind : std::uint8_t { Null, Boolean, Number, Text, List, Object };
  struct Slice {
    std::uint32_t start = 0, size = 0;
  };
  struct Node {
    Kind kind = Kind::Null;
    std::int32_t line = 0;
    std::uint32_t end = 0;  // the index after its last descendant
    Slice key, text;
    double number = 0;
  };

  JsonDocument() = default;
  explicit JsonDocument(std::string_view json);
  static JsonDocument from_toml(std::string_view toml);

  // Stores a string in `texts`.
  Slice keep(std::string_view text) {
    texts += text;
    return {static_cast<std::uint32_t>(texts.size() - text.size()),
            static_cast<std::uint32_t>(text.size())};
  }

  const char* an_object = "an object";  // for errors; TOML says "a table"
  std::deque<Node> nodes;               // in the order of the text
  std::string texts;
};

class Json {
 public:
  using Names = std::span<const std::string_view>;

  explicit Json(const JsonDocument& document, std::uint32_t index = 0)
      : document_(&document), index_(index) {}

  JsonDocument::Kind kind() const { return node().kind; }
  bool is_object() const { return kind() == JsonDocument::Kind::Object; }
  int line() const { return node().line; }
  std::string_view key() const { return view(node().key); }

  bool boolean() const;
  double number(double low, double high) const;
  int integer(int low, int high) const;
  std::string_view text() const;
  std::size_t one_of(Names names) const;  // its index
  std::vector<Json> items(std::size_t most = kMaxJsonValues) const;
  std::vector<Json> members(std::size_t most) const;  // of an object whose keys are the user's

  // Requires an object with no other keys, and none twice.
  void allow_keys(std::initializer_list<std::string_view> known) const;
  std::optional<Json> find(std::string_view key) const;  // null counts as absent
  Json operator[](std::string_view key) const;
  // The items or members under a key; none if it is absent.
  std::vector<Json> items_of(std::string_view key, std::size_t most = kMaxJsonValues) const;
  std::vector<Json> members_of(std::string_view key, std::size_t most) const;

  // As JSON on one line, with the keys in their order.
  std::string dump() const;

  // `why` follows the value's path: "units[3].at" + " is outside the map".
  [[noreturn]] void refuse(const std::string& why) const;

 private:
  const JsonDocument::Node& node() const { return document_->nodes[index_]; }
  std::string_view view(JsonDocument::Slice slice) const {
    return std::string_view(document_->texts).substr(slice.start, slice.size);
  }
  Json first_child() const { return Json(*document_, index_ + 1); }
  Json sibling() const { return Json(*document_, node().end); }
  bool holds(const Json& other) const { return other.index_ < node().end; }
  void require(JsonDocument::Kind wanted, const char* what) const;
  std::vector<Json> children(std::size_t most) const;
  std::string path() const;

  const JsonDocument* document_;
  std::uint32_t index_;
};

}  // namespace tickmarch::server
