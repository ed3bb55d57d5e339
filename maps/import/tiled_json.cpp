// Reads Tiled's JSON into the tree that its XML would give.
#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "tickmarch/maps/formats/json_size.h"
#include "tickmarch/maps/formats/suggest.h"
#include "tickmarch/maps/formats/text.h"
#include "tickmarch/maps/import/tiled_document.h"

namespace tickmarch::maps::tiled {
namespace {

// Gives a finished object the name and the shape that it has in the XML.
void attach(Element child, Element& parent) {
  if (child.kind == "polygon" || child.kind == "polyline") {  // one point of it
    std::string& points = parent.attributes[child.kind];
    points.append(child.text("x")).append(",").append(child.text("y")).append(" ");
    return;
  }
  if (child.kind == "text") {
    parent.attributes["text"] = "";
    return;
  }
  if (child.kind == "properties" && !child.has("name")) {
    parent.refuse("its properties are in the form of Tiled 1.1; save it with a later one");
  }
  if (child.kind == "layers") {
    constexpr std::array<std::string_view, 4> kTypes = {"tilelayer", "objectgroup", "imagelayer",
                                                        "group"};
    if (std::ranges::count(kTypes, child.text("type")) == 0) {
      child.refuse("unknown type " + quote(child.text("type")) +
                   suggestion(child.text("type"), kTypes));
    }
    child.kind = child.text("type") == "tilelayer" ? "layer" : child.text("type");
    child.attributes.erase("type");
  } else if (child.kind == "properties") {
    child.kind = "property";
  } else if (child.kind.ends_with('s')) {
    child.kind.pop_back();
  }
  parent.children.push_back(std::move(child));
}

// The public members are those of nlohmann's SAX interface. A DOM would take 16 bytes a tile.
class JsonReader {
 public:
  JsonReader(std::string_view text, const std::filesystem::path& file)
      : text_(text), file_(std::make_shared<std::filesystem::path>(file)) {
    open_.push_back({.kind = "file", .file = file_});
  }

  Element take() {
    if (open_.back().children.empty()) open_.back().refuse("it is no JSON object");
    Element root = std::move(open_.back().children.front());
    root.kind = root.has("type") ? root.text("type") : root.has("orientation") ? "map" : "tileset";
    return root;
  }

  bool null() { return string(""); }
  bool boolean(bool value) {
    // Some writers say "ellipse": false of a rectangle.
    return (!value && (key_ == "ellipse" || key_ == "point")) || string(value ? "true" : "false");
  }
  bool number_integer(std::int64_t value) { return string(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) {
    if (key_ != "data" || value > UINT32_MAX) return string(std::to_string(value));
    add_tile(open_.back().tiles, static_cast<std::uint32_t>(value), open_.back());
    return true;
  }
  bool number_float(double value, const std::string& digits) {
    const bool whole = value >= 0 && value <= UINT32_MAX && value == std::floor(value);
    return whole ? number_unsigned(static_cast<std::uint64_t>(value)) : string(digits);
  }
  bool string(const std::string& value) {
    open_.back().attributes[key_] = value;
    return true;
  }
  static bool binary(const nlohmann::json::binary_t&) { return false; }
  bool key(const std::string& name) {
    key_ = name;
    return true;
  }
  bool start_object(std::size_t) {
    if (key_.size() > kMaxKindBytes) key_.resize(kMaxKindBytes);
    open_.push_back({.kind = key_, .file = file_});
    return descend();
  }
  bool end_object() {
    Element done = std::move(open_.back());
    open_.pop_back();
    key_ = done.kind;  // for the next in its list
    attach(std::move(done), open_.back());
    return end_array();
  }
  bool start_array(std::size_t) { return descend(); }
  bool end_array() { return --depth_ >= 0; }
  bool parse_error(std::size_t position, const std::string&, const std::exception& error) {
    const auto line = 1 + std::ranges::count(text_.substr(0, position - 1), '\n');
    std::string_view why = error.what();
    why.remove_prefix(why.find(" - ") != why.npos ? why.find(" - ") + 3 : why.find("] ") + 2);
    // What follows a semicolon repeats the file's own bytes.
    throw Error(file_->string() + ":" + std::to_string(line) + ": not valid JSON: " +
                std::string(why.substr(0, std::min<std::size_t>(why.find(';'), 80))));
  }

 private:
  static constexpr std::size_t kMaxKindBytes = 32;

  bool descend() {
    if (++depth_ <= 2 * kMaxDepth) return true;
    throw Error(file_->string() + ": nested more than " + std::to_string(kMaxDepth) + " deep");
  }

  std::string_view text_;
  std::shared_ptr<const std::filesystem::path> file_;
  std::vector<Element> open_;
  std::string key_;
  int depth_ = 0;
};

}  // namespace

Element parse_json(std::string_view text, const std::filesystem::path& file) {
  if (const auto excess = json_excess(text, SIZE_MAX, SIZE_MAX)) {
    throw Error(file.string() + ":" + std::to_string(excess->line) + ": " + excess->why);
  }
  JsonReader reader(text, file);
  nlohmann::json::sax_parse(text.begin(), text.end(), &reader);
  return reader.take();
}

}  // namespace tickmarch::maps::tiled
