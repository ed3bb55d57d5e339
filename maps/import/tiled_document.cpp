#include "tickmarch/maps/import/tiled_document.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <pugixml.hpp>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/maps/import/ground_names.h"

namespace tickmarch::maps::tiled {
namespace {

constexpr std::ptrdiff_t kMaxParts = 2'000'000;  // elements and attributes in a file

class XmlReader {
 public:
  XmlReader(std::string_view text, const std::filesystem::path& file)
      : text_(text), file_(std::make_shared<std::filesystem::path>(file)) {}

  Element read() {
    pugi::xml_document document;
    const pugi::xml_parse_result parsed =
        document.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed) {
      throw Error(file_->string() + ":" + std::to_string(line_at(parsed.offset)) +
                  ": not valid XML: " + parsed.description());
    }
    return element_of(document.document_element(), 0);
  }

 private:
  // Counts on from the previous call, so offsets must not decrease.
  int line_at(std::ptrdiff_t offset) {
    offset = std::clamp(offset, counted_, std::ssize(text_));
    line_ += static_cast<int>(std::count(text_.begin() + counted_, text_.begin() + offset, '\n'));
    counted_ = offset;
    return line_;
  }

  Element element_of(pugi::xml_node node, int depth) {
    Element element{.kind = node.name(), .file = file_, .line = line_at(node.offset_debug())};
    merge(node, element, depth);
    return element;
  }

  void merge(pugi::xml_node node, Element& into, int depth) {
    if (depth > kMaxDepth) into.refuse("nested more than " + std::to_string(kMaxDepth) + " deep");
    const std::string_view kind = node.name();
    for (const pugi::xml_attribute attribute : node.attributes()) {
      into.attributes[attribute.name()] = attribute.value();
    }
    if (!node.text().empty())
      into.attributes[kind == "property" ? "value" : "data"] = node.text().get();
    for (const pugi::xml_node child : node.children()) {
      const std::string_view name = child.name();
      if (name == "properties" || name == "data") {
        merge(child, into, depth + 1);
      } else if (name == "tile" && (kind == "data" || kind == "chunk")) {
        into.tiles.push_back(child.attribute("gid").as_uint());
      } else if (kind == "object" && child.type() == pugi::node_element) {
        into.attributes[child.name()] = child.attribute("points").value();
      } else if (child.type() == pugi::node_element) {
        into.children.push_back(element_of(child, depth + 1));
      }
    }
  }

  std::string_view text_;
  std::shared_ptr<const std::filesystem::path> file_;
  std::ptrdiff_t counted_ = 0;
  int line_ = 1;
};

}  // namespace

Element parse_document(std::string_view text, const std::filesystem::path& file) {
  const bool is_xml = first_line(text).starts_with('<');
  const char element = is_xml ? '<' : '{', attribute = is_xml ? '=' : ':';
  if (std::ranges::count(text, element) + std::ranges::count(text, attribute) > kMaxParts) {
    throw Error(file.string() + ": more than " + std::to_string(kMaxParts) +
                " elements and attributes" + (is_xml ? "; save the layers as CSV or Base64" : ""));
  }
  return is_xml ? XmlReader(text, file).read() : parse_json(text, file);
}

std::string_view Element::text(std::string_view name) const {
  const auto found = attributes.find(name);
  return found == attributes.end() ? std::string_view() : found->second;
}

double Element::number(std::string_view name, double fallback) const {
  constexpr double kLargest = 1e10;
  if (!has(name)) return fallback;
  const std::string_view digits = first_line(text(name));
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc{} || end != digits.data() + digits.size() ||
      !(std::abs(value) < kLargest)) {
    refuse(std::string(name) + " must be a number, not " + quote(digits));
  }
  return value;
}

int Element::integer(std::string_view name, int low, int high) const {
  const double value = number(name);
  if (value < low || value > high || value != std::floor(value)) {
    refuse(std::string(name) + " must be a whole number from " + std::to_string(low) + " to " +
           std::to_string(high) + ", not " + quote(text(name)));
  }
  return static_cast<int>(value);
}

const Element* Element::child(std::string_view child_kind) const {
  const auto found = std::ranges::find(children, child_kind, &Element::kind);
  return found == children.end() ? nullptr : &*found;
}

const Element* Element::property(std::string_view name) const {
  const auto found = std::ranges::find_if(children, [&](const Element& candidate) {
    return candidate.kind == "property" && lower_case(candidate.text("name")) == name;
  });
  return found == children.end() ? nullptr : &*found;
}

std::optional<bool> Element::flag() const {
  // A property whose type was left as "string" holds whatever the designer typed.
  const std::string word = lower_case(first_line(text("value")));
  if (word.empty()) return std::nullopt;
  if (word == "true" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "no" || word == "0") return false;
  refuse("it must be true or false, not " + quote(word));
}

std::size_t Element::bytes() const {
  std::size_t sum = 1 + kind.size();
  for (const auto& [name, value] : attributes) sum += name.size() + value.size();
  for (const Element& own : children) sum += own.bytes();
  return sum;
}

void Element::refuse(const std::string& why) const {
  std::string what = quote(kind);
  what = what.substr(1, what.size() - 2);
  if (has("name") || has("id")) what += " " + quote(text(text("name").empty() ? "id" : "name"));
  throw Error(file->string() + (line == 0 ? "" : ":" + std::to_string(line)) + ": " + what + ": " +
              why);
}

}  // namespace tickmarch::maps::tiled
