#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tickmarch/maps/formats/json_size.h"
#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/game/text/json.h"

namespace tickmarch::server {
namespace {

using Kind = JsonDocument::Kind;

constexpr std::size_t kMaxJsonTextBytes = 1 << 20;

// An iterator that records how far the parser has read, since nlohmann gives no line numbers.
struct TracedInput {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  const char** last_read;

  reference operator*() const { return *(*last_read = at); }
  TracedInput& operator++() {
    ++at;
    return *this;
  }
  bool operator==(const TracedInput& other) const { return at == other.at; }
};

// The members are those of nlohmann's SAX interface.
class Builder {
 public:
  Builder(JsonDocument& document, std::string_view json)
      : document_(document), counted_(json.data()), last_read_(json.data()) {}

  TracedInput input(const char* at) { return {at, &last_read_}; }

  bool null() { return add(Kind::Null); }
  bool boolean(bool value) { return add(Kind::Boolean, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add(Kind::Number, static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) {
    return add(Kind::Number, static_cast<double>(value));
  }
  bool number_float(double value, const std::string&) { return add(Kind::Number, value); }
  bool string(const std::string& text) { return add(Kind::Text, 0, document_.keep(text)); }
  static bool binary(const nlohmann::json::binary_t&) { return false; }
  bool start_object(std::size_t) { return open(Kind::Object); }
  bool start_array(std::size_t) { return open(Kind::List); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(const std::string& text) {
    key_ = document_.keep(text);
    return true;
  }
  bool parse_error(std::size_t, const std::string& token, const std::exception& error) {
    constexpr std::size_t kMaxShown = 200;
    constexpr std::size_t kMaxTokenShown = 8;  // the file may be a secret, named by mistake
    std::string message = error.what();
    const std::size_t at = message.find('\'' + token + '\'');
    if (at != message.npos && token.size() > kMaxTokenShown) {
      message.replace(at + 1, token.size() - kMaxTokenShown, "...");
    }
    std::string_view why = message;
    const std::size_t dash = why.find(" - ");
    why.remove_prefix(dash != why.npos ? dash + 3 : why.find("] ") + 2);
    throw JsonError(line(), "not valid JSON: " + printable(why.substr(0, kMaxShown)));
  }

 private:
  int line() {
    line_ += static_cast<int>(std::count(counted_, last_read_, '\n'));
    counted_ = last_read_;
    return line_;
  }
  bool add(Kind kind, double number = 0, JsonDocument::Slice text = {}) {
    document_.nodes.push_back({kind, line(), ++count_, std::exchange(key_, {}), text, number});
    return true;
  }
  bool open(Kind kind) {
    if (open_.size() == kMaxJsonDepth) {
      throw JsonError(line(), "nested more than " + std::to_string(kMaxJsonDepth) + " deep");
    }
    open_.push_back(count_);
    return add(kind);
  }
  bool close() {
    document_.nodes[open_.back()].end = count_;
    open_.pop_back();
    return true;
  }

  JsonDocument& document_;
  const char *counted_, *last_read_;
  int line_ = 1;
  std::uint32_t count_ = 0;
  JsonDocument::Slice key_;
  std::vector<std::uint32_t> open_;
};

}  // namespace

JsonDocument::JsonDocument(std::string_view json) {
  if (const auto excess = maps::json_excess(json, kMaxJsonValues, kMaxJsonTextBytes)) {
    throw JsonError(excess->line, excess->why);
  }
  Builder builder(*this, json);
  nlohmann::json::sax_parse(builder.input(std::to_address(json.begin())),
                            builder.input(std::to_address(json.end())), &builder);
}

std::string Json::dump() const {
  const auto quoted = [](std::string_view text) { return nlohmann::json(text).dump(); };
  if (node().kind == Kind::Null) return "null";
  if (node().kind == Kind::Boolean) return boolean() ? "true" : "false";
  if (node().kind == Kind::Number) return fmt::format("{}", node().number + 0.0);  // never -0
  if (node().kind == Kind::Text) return quoted(text());
  std::string inside;
  for (const Json& child : children(kMaxJsonValues)) {
    if (!inside.empty()) inside += ',';
    inside += (is_object() ? quoted(child.key()) + ':' : "") + child.dump();
  }
  return is_object() ? '{' + inside + '}' : '[' + inside + ']';
}

}  // namespace tickmarch::server
