// The types of a rules file, for looking up those that its other entries name. It refers to the
// document. Everything here throws JsonError.
#pragma once

#include <array>

#include "tickmarch/server/game/text/json.h"

namespace tickmarch::server {

class TypeList {
 public:
  enum class Section : std::uint8_t { Units, Buildings, Mines };
  static constexpr std::array<std::string_view, 3> kSections = {"units", "buildings", "mines"};

  struct Entry {
    Json json;
    Section section;
    std::vector<std::string_view> labels;  // its name and its tags
  };

  void add(const Json& json, Section section);
  // By the type's number.
  std::span<const Entry> entries() const { return entries_; }

  std::vector<std::string_view> names_in(Section section) const;
  // The number of a type that is there.
  std::uint8_t number_of(std::string_view name) const;
  // The types that have this name or tag. There must be some.
  std::vector<std::uint8_t> labelled(const Json& where, std::string_view label) const;
  // The types that a list of names and tags stands for, each once.
  std::vector<std::uint8_t> labelled_in(const Json& table, std::string_view key) const;
  // The types in a list of names, all of which must be of that section.
  std::vector<std::uint8_t> named_in(const Json& table, std::string_view key,
                                     Section section) const;

 private:
  std::vector<Entry> entries_;
};

}  // namespace tickmarch::server
