// The bytes hold the value of `state`, and then the size and the sorted entries of each table:
// first the fixtures that may change, then the new tables in the order that they were met. A table
// as a value is its number; those of new tables follow the fixtures'. Saves hold these bytes, so
// every later release must read them.
#include "tickmarch/server/modes/script/sandbox/saved_state.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>

#include "tickmarch/server/modes/script/sandbox/limits.h"
#include "tickmarch/server/modes/script/sandbox/stack.h"

namespace tickmarch::script {
namespace {

enum class Tag : std::uint8_t { Flag, Integer, Float, Text, Table };

class StateWriter {
 public:
  StateWriter(lua_State* lua, const Fixtures& fixtures) : lua_(lua), fixtures_(fixtures) {}

  std::vector<std::uint8_t> write() && {
    lua_newtable(lua_);
    new_tables_ = lua_gettop(lua_);
    push_state(lua_);
    const std::optional<std::uint32_t> known = fixtures_.number_of(lua_topointer(lua_, -1));
    write_value({Tag::Table, known ? *known : add_table({kNoOwner, {true, 0, "state"}})});
    for (std::uint32_t number = 0; number < fixtures_.state_count(); ++number) {
      fixtures_.push(number);
      write_table(number);
    }
    for (std::uint32_t i = 0; i < origins_.size(); ++i) {
      lua_rawgeti(lua_, new_tables_, i + 1);
      write_table(fixtures_.count() + i);
    }
    lua_settop(lua_, new_tables_ - 1);
    return std::move(bytes_);
  }

 private:
  static constexpr std::uint32_t kNoOwner = UINT32_MAX;

  struct Value {
    Tag tag;
    std::uint64_t bits = 0;
    std::string_view text;
    const void* table = nullptr;
  };
  struct Entry {
    Key key;
    Value value;
  };
  struct Origin {
    std::uint32_t owner;
    Key key;
  };

  std::string name_of(std::uint32_t number) const {
    std::vector<Key> keys;
    for (; number != kNoOwner && number >= fixtures_.count();) {
      keys.push_back(origins_[number - fixtures_.count()].key);
      number = origins_[number - fixtures_.count()].owner;
    }
    std::string name = number == kNoOwner ? "" : fixtures_.name_of(number);
    for (; !keys.empty(); keys.pop_back()) name = path_to(name, keys.back());
    return name;
  }

  // Pops the table, and gives it the next number.
  std::uint32_t add_table(const Origin& origin) {
    const auto number = static_cast<std::uint32_t>(fixtures_.count() + origins_.size());
    numbers_.emplace(lua_topointer(lua_, -1), number);
    origins_.push_back(origin);
    lua_rawseti(lua_, new_tables_, std::ssize(origins_));
    return number;
  }

  Value value_on_top(std::uint32_t owner, const Key& key) const {
    const int type = lua_type(lua_, -1);
    if (type == LUA_TTABLE) return {.tag = Tag::Table, .table = lua_topointer(lua_, -1)};
    if (type == LUA_TSTRING) return {.tag = Tag::Text, .text = text_at(lua_, -1)};
    if (type == LUA_TBOOLEAN) return {Tag::Flag, lua_toboolean(lua_, -1) != 0 ? 1U : 0U};
    if (lua_isinteger(lua_, -1) != 0) {
      return {Tag::Integer, static_cast<std::uint64_t>(lua_tointeger(lua_, -1))};
    }
    if (type == LUA_TNUMBER && !std::isnan(lua_tonumber(lua_, -1))) {
      return {Tag::Float, std::bit_cast<std::uint64_t>(lua_tonumber(lua_, -1))};
    }
    throw ScriptError(
        fmt::format("{} is {}, but state holds only numbers, strings, booleans and tables",
                    path_to(name_of(owner), key), describe(lua_, -1)));
  }

  // Pops the table.
  void write_table(std::uint32_t number) {
    const int table = lua_gettop(lua_);
    entries_.clear();
    for (lua_pushnil(lua_); lua_next(lua_, table) != 0; lua_pop(lua_, 1)) {
      const Key key = key_at(lua_, -2, is_key(lua_, -2) ? "" : name_of(number));
      entries_.push_back({key, value_on_top(number, key)});
      if (++values_ > kMaxStateValues) refuse_size(number, kMaxStateValues, "values");
    }
    if (!std::ranges::is_sorted(entries_, {}, &Entry::key)) {
      std::ranges::sort(entries_, {}, &Entry::key);
    }
    write_number(entries_.size());
    for (auto& [key, value] : entries_) {
      if (value.tag == Tag::Table) value.bits = number_for(value.table, {number, key});
      write_value({key.is_text ? Tag::Text : Tag::Integer, static_cast<std::uint64_t>(key.number),
                   key.text});
      write_value(value);
      if (bytes_.size() > kMaxStateBytes) refuse_size(number, kMaxStateBytes >> 20, "MiB");
    }
    lua_pop(lua_, 1);
  }

  // The table's owner is on top.
  std::uint32_t number_for(const void* table, const Origin& origin) {
    if (const auto known = fixtures_.number_of(table)) return *known;
    if (const auto met = numbers_.find(table); met != numbers_.end()) return met->second;
    push_key(lua_, origin.key);
    lua_rawget(lua_, -2);
    return add_table(origin);
  }

  [[noreturn]] void refuse_size(std::uint32_t number, std::size_t most, const char* unit) const {
    throw ScriptError(fmt::format("state holds more than {} {}, counted as far as {}", most, unit,
                                  name_of(number)));
  }

  void write_number(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes_.push_back(static_cast<std::uint8_t>(number | 0x80));
    bytes_.push_back(static_cast<std::uint8_t>(number));
  }

  void write_value(const Value& value) {
    bytes_.push_back(static_cast<std::uint8_t>(value.tag));
    if (value.tag != Tag::Text) return write_number(value.bits);
    write_number(value.text.size());
    bytes_.insert(bytes_.end(), value.text.begin(), value.text.end());
  }

  lua_State* lua_;
  const Fixtures& fixtures_;
  int new_tables_ = 0;  // where their list is on the stack
  std::vector<Origin> origins_;
  std::unordered_map<const void*, std::uint32_t> numbers_;  // only for looking up
  std::vector<Entry> entries_;
  std::size_t values_ = 0;
  std::vector<std::uint8_t> bytes_;
};

class StateReader {
 public:
  StateReader(lua_State* lua, const Fixtures& fixtures, std::span<const std::uint8_t> saved,
              const FixtureNames* earlier)
      : lua_(lua),
        fixtures_(fixtures),
        earlier_(earlier),
        state_count_(earlier != nullptr ? earlier->state_count : fixtures.state_count()),
        count_(earlier != nullptr ? earlier->names.size() : fixtures.count()),
        rest_(saved) {}

  void read() {
    lua_newtable(lua_);
    new_tables_ = lua_gettop(lua_);
    require(state_count_ <= count_);
    if (earlier_ != nullptr) match_fixtures();
    push_value();
    require(lua_istable(lua_, -1));
    lua_setglobal(lua_, "state");
    for (std::uint32_t number = 0; number < state_count_; ++number) {
      push_table(number);
      fill_table();
    }
    for (lua_Integer i = 1; i <= new_count_; ++i) {
      lua_rawgeti(lua_, new_tables_, i);
      fill_table();
    }
    require(rest_.empty());
    lua_settop(lua_, new_tables_ - 1);
  }

 private:
  static void require(bool holds) {
    if (!holds) throw ScriptError("the saved state does not fit the script");
  }

  std::span<const std::uint8_t> take(std::uint64_t size) {
    require(size <= rest_.size());
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }

  std::uint64_t read_number() {
    std::uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
      require(shift < 64);
      const std::uint8_t byte = take(1)[0];
      number |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return number;
    }
  }

  // Leaves a list, by the earlier numbers, above that of the new tables. Several fixtures may have
  // one name, and are then matched in their order.
  void match_fixtures() {
    std::multimap<std::pair<bool, std::string_view>, std::uint32_t> unmatched;
    for (std::uint32_t number = 0; number < fixtures_.count(); ++number)
      unmatched.insert({{number < fixtures_.state_count(), fixtures_.name_of(number)}, number});
    lua_newtable(lua_);
    for (std::uint32_t number = 0; number < count_; ++number) {
      const auto [first, end] =
          unmatched.equal_range({number < state_count_, earlier_->names[number]});
      if (first != end) {
        fixtures_.push(first->second);
        unmatched.erase(first);
      } else {
        lua_newtable(lua_);
      }
      lua_rawseti(lua_, -2, number + 1);
    }
  }

  void push_table(std::uint64_t number) {
    if (number < count_ && earlier_ == nullptr)
      return fixtures_.push(static_cast<std::uint32_t>(number));
    if (number < count_) {
      require(lua_rawgeti(lua_, new_tables_ + 1, static_cast<lua_Integer>(number) + 1) ==
              LUA_TTABLE);
      return;
    }
    require(std::cmp_less_equal(number - count_, new_count_));
    const auto index = static_cast<lua_Integer>(number - count_) + 1;
    if (index > new_count_) {
      lua_newtable(lua_);
      lua_rawseti(lua_, new_tables_, ++new_count_);
    }
    lua_rawgeti(lua_, new_tables_, index);
  }

  void push_value() {
    const auto tag = static_cast<Tag>(take(1)[0]);
    const std::uint64_t bits = read_number();
    if (tag == Tag::Table) return push_table(bits);
    if (tag == Tag::Flag) return lua_pushboolean(lua_, bits != 0 ? 1 : 0);
    if (tag == Tag::Integer) return lua_pushinteger(lua_, static_cast<lua_Integer>(bits));
    if (tag == Tag::Float) return lua_pushnumber(lua_, std::bit_cast<double>(bits));
    require(tag == Tag::Text);
    lua_pushlstring(lua_, reinterpret_cast<const char*>(take(bits).data()), bits);
  }

  // Pops the table.
  void fill_table() {
    const int table = lua_gettop(lua_);
    for (lua_pushnil(lua_); lua_next(lua_, table) != 0; lua_pop(lua_, 1)) {
      lua_pushvalue(lua_, -2);
      lua_pushnil(lua_);
      lua_rawset(lua_, table);
    }
    for (std::uint64_t left = read_number(); left > 0; --left) {
      push_value();
      require(is_key(lua_, -1));
      push_value();
      lua_rawset(lua_, table);
    }
    lua_pop(lua_, 1);
  }

  lua_State* lua_;
  const Fixtures& fixtures_;
  const FixtureNames* earlier_;
  std::size_t state_count_, count_;  // of the fixtures that it was saved with
  std::span<const std::uint8_t> rest_;
  int new_tables_ = 0;
  lua_Integer new_count_ = 0;
};

}  // namespace

std::vector<std::uint8_t> save_state(lua_State* lua, const Fixtures& fixtures) {
  return StateWriter(lua, fixtures).write();
}

void load_state(lua_State* lua, const Fixtures& fixtures, std::span<const std::uint8_t> saved) {
  StateReader(lua, fixtures, saved, nullptr).read();
}

FixtureNames names_of(const Fixtures& fixtures) {
  FixtureNames all{fixtures.state_count()};
  for (std::uint32_t number = 0; number < fixtures.count(); ++number)
    all.names.push_back(fixtures.name_of(number));
  return all;
}

void load_state(lua_State* lua, const Fixtures& fixtures, std::span<const std::uint8_t> saved,
                const FixtureNames& earlier) {
  StateReader(lua, fixtures, saved, &earlier).read();
}

}  // namespace tickmarch::script
