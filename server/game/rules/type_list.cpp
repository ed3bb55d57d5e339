#include "tickmarch/server/game/rules/type_list.h"

#include <algorithm>
#include <set>

#include "tickmarch/maps/formats/suggest.h"
#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/game/rules/values.h"

namespace tickmarch::server {

void TypeList::add(const Json& json, Section section) {
  constexpr int kMaxTags = 16;
  Entry entry{json, section, {json.key()}};
  if (section == Section::Buildings) entry.labels.emplace_back("building");
  for (const Json& tag : json.items_of("tags", kMaxTags)) entry.labels.push_back(tag.text());
  entries_.push_back(std::move(entry));
}

std::vector<std::string_view> TypeList::names_in(Section section) const {
  std::vector<std::string_view> names;
  for (const Entry& entry : entries_) {
    if (entry.section == section) names.push_back(entry.json.key());
  }
  return names;
}

std::uint8_t TypeList::number_of(std::string_view name) const {
  const auto name_of = [](const Entry& entry) { return entry.json.key(); };
  return static_cast<std::uint8_t>(std::ranges::find(entries_, name, name_of) - entries_.begin());
}

std::vector<std::uint8_t> TypeList::labelled(const Json& where, std::string_view label) const {
  std::vector<std::uint8_t> types;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (std::ranges::count(entries_[i].labels, label) > 0)
      types.push_back(static_cast<std::uint8_t>(i));
  }
  if (!types.empty()) return types;
  std::set<std::string_view> labels;
  for (const Entry& entry : entries_) labels.insert(entry.labels.begin(), entry.labels.end());
  const std::vector<std::string_view> known(labels.begin(), labels.end());
  where.refuse(": no type or tag is " + maps::quote(label) + maps::suggestion(label, known));
}

std::vector<std::uint8_t> TypeList::labelled_in(const Json& table, std::string_view key) const {
  std::set<std::uint8_t> types;
  for (const Json& label : table.items_of(key, kMaxEntries)) {
    for (const std::uint8_t type : labelled(label, label.text())) types.insert(type);
  }
  return {types.begin(), types.end()};
}

std::vector<std::uint8_t> TypeList::named_in(const Json& table, std::string_view key,
                                             Section section) const {
  const std::vector<std::string_view> names = names_in(section);
  std::vector<std::uint8_t> types;
  for (const Json& name : table.items_of(key, kMaxEntries))
    types.push_back(number_of(names[name.one_of(names)]));
  return types;
}

}  // namespace tickmarch::server
