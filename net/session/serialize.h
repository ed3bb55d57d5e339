// Helpers that put plain values into FlatBuffers and get them out. Text is cleaned both ways.
#pragma once

#include "tickmarch/net/common/text.h"
#include "tickmarch/net/types.h"
#include "tickmarch_generated.h"

namespace tickmarch::net {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

inline Offset<flatbuffers::String> put(FlatBufferBuilder& out, std::string_view text,
                                       std::size_t limit) {
  return text.empty() ? 0 : out.CreateString(clean_text(text, limit));
}

inline std::string get(const flatbuffers::String* text, std::size_t limit) {
  return text == nullptr ? "" : clean_text({text->c_str(), text->size()}, limit);
}

template <class Item, class Write>
auto put_each(FlatBufferBuilder& out, const std::vector<Item>& items, Write write) {
  std::vector<decltype(write(items.front()))> offsets;
  offsets.reserve(items.size());
  for (const Item& item : items) offsets.push_back(write(item));
  return out.CreateVector(offsets);
}

// False if there are more than `limit`.
template <class List, class Item, class Read>
bool get_each(const List* list, std::size_t limit, std::vector<Item>& items, Read read) {
  if (list == nullptr) return true;
  if (list->size() > limit) return false;
  for (const auto* entry : *list) items.push_back(read(*entry));
  return true;
}

inline auto put(FlatBufferBuilder& out, const std::vector<Point>& points) {
  std::vector<wire::Point> flat;
  flat.reserve(points.size());
  for (const Point point : points) flat.emplace_back(point.x, point.y, point.height);
  return out.CreateVectorOfStructs(flat);
}

inline Point get_point(const wire::Point& point) { return {point.x(), point.y(), point.height()}; }

}  // namespace tickmarch::net
