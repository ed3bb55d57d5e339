// A match in the caller's own process, as C++17 classes that own the handles of match_c.h. That
// header says what each call does, and for how long its result is valid. A call that fails throws
// Error. Link with -ltickmarch_match.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "tickmarch/server/match_c.h"

namespace tickmarch::local {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace detail {

template <class Value>
Value checked(Value result) {
  if constexpr (std::is_pointer_v<Value>) {
    if (result != nullptr) return result;
  } else {
    if (result >= 0) return result;
  }
  throw Error(tickmarch_match_error());
}

template <class Struct>
Struct sized(Struct given) {
  given.size = sizeof given;
  return given;
}

template <class Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

}  // namespace detail

// These classes set the `size` of each struct that they are given.
class Plan {
 public:
  explicit Plan(TickmarchPlanOptions options = {}) : handle_(nullptr, tickmarch_plan_close) {
    options = detail::sized(options);
    handle_.reset(detail::checked(tickmarch_plan_create(&options)));
  }

  const TickmarchPlan* handle() const { return handle_.get(); }

 private:
  detail::Owned<TickmarchPlan> handle_;
};

class Save {
 public:
  std::vector<std::uint8_t> bytes() {
    std::uint64_t count = 0;
    const std::uint8_t* first = detail::checked(tickmarch_save_bytes(handle_.get(), &count));
    return {first, first + count};
  }
  void write(const std::string& path) {
    detail::checked(tickmarch_save_write(handle_.get(), path.c_str()));
  }

 private:
  friend class Match;
  explicit Save(TickmarchSave* handle) : handle_(detail::checked(handle), tickmarch_save_close) {}

  detail::Owned<TickmarchSave> handle_;
};

class Match {
 public:
  Match(const Plan& plan, std::uint64_t seed) : Match(plan.handle(), seed) {}
  Match(const TickmarchPlan* plan, std::uint64_t seed)
      : Match(tickmarch_match_create(plan, seed)) {}
  static Match load(TickmarchLoadOptions options) {
    options = detail::sized(options);
    return Match(tickmarch_match_load(&options));
  }
  Match clone() const { return Match(tickmarch_match_clone(handle())); }
  void reset(std::uint64_t seed) { detail::checked(tickmarch_match_reset(handle(), seed)); }

  void set_bot(std::uint32_t player, std::uint32_t level = TICKMARCH_BOT_HARD) {
    detail::checked(tickmarch_match_set_bot(handle(), player, level));
  }
  std::uint32_t order(std::uint32_t player, TickmarchOrder given) {
    given = detail::sized(given);
    return number(tickmarch_match_order(handle(), player, &given));
  }
  std::uint32_t orders(std::uint32_t player, TickmarchOrderArrays given) {
    given = detail::sized(given);
    return number(tickmarch_match_orders(handle(), player, &given));
  }
  std::uint32_t step(std::uint32_t ticks = 1) {
    return number(tickmarch_match_step(handle(), ticks));
  }
  std::string_view verdict(std::uint32_t order_number) {
    return detail::checked(tickmarch_match_verdict(handle(), order_number));
  }

  const TickmarchMatchStatus& status() {
    return *detail::checked(tickmarch_match_status(handle()));
  }
  std::uint64_t hash() {
    const std::uint64_t value = tickmarch_match_hash(handle());
    if (value == 0) status();  // which throws, if that stands for a failure
    return value;
  }
  const TickmarchMatchPlayer& player(std::uint32_t id) {
    return *detail::checked(tickmarch_match_player(handle(), id));
  }
  const TickmarchView& view(std::uint32_t team) {
    return *detail::checked(tickmarch_match_view(handle(), team));
  }
  const std::uint8_t* visible(std::uint32_t team) {
    return detail::checked(tickmarch_match_visible(handle(), team));
  }

  const TickmarchMatch& info() { return *detail::checked(tickmarch_match_info(handle())); }
  const TickmarchUnitType& unit_type(std::uint32_t index) {
    return *detail::checked(tickmarch_match_unit_type(handle(), index));
  }
  std::string_view name(std::uint32_t list, std::uint32_t index) {
    return detail::checked(tickmarch_match_name(handle(), list, index));
  }
  // The index of a name in one of those lists.
  std::uint32_t index_of(std::uint32_t list, std::string_view wanted) {
    info();  // which throws, if the match has failed
    for (std::uint32_t index = 0;; ++index) {
      const char* found = tickmarch_match_name(handle(), list, index);
      if (found == nullptr) throw Error("the mode has no such name: " + std::string(wanted));
      if (found == wanted) return index;
    }
  }

  void record(const std::string& path) {
    detail::checked(tickmarch_match_record(handle(), path.c_str()));
  }
  void stop_recording() { detail::checked(tickmarch_match_record(handle(), nullptr)); }
  Save save() const { return Save(tickmarch_match_save(handle())); }

  TickmarchLocalMatch* handle() const { return handle_.get(); }

 private:
  explicit Match(TickmarchLocalMatch* made)
      : handle_(detail::checked(made), tickmarch_match_close) {}

  static std::uint32_t number(std::int32_t result) {
    return static_cast<std::uint32_t>(detail::checked(result));
  }

  detail::Owned<TickmarchLocalMatch> handle_;
};

inline std::uint32_t unit_id(const TickmarchView& view, std::uint32_t slot) {
  return slot | std::uint32_t{view.generation[slot]} << TICKMARCH_SLOT_BITS;
}

}  // namespace tickmarch::local
