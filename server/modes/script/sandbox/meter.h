// Counts the steps and the memory of one Lua state, and stops a script that uses too much. Nothing
// that a script can read depends on it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

struct lua_State;

namespace tickmarch::script {

class Meter {
 public:
  // The steps for one stretch of work.
  struct Budget {
    std::int64_t steps = 0;  // 0 is for the engine's own work, to which no limit applies
    std::string_view span;   // ends the message: "in one tick"
    std::int64_t spent = 0, next_look = 0;
    std::chrono::nanoseconds first_look{};
  };

  // Charges to another budget while it lives.
  class Scope {
   public:
    Scope(Meter& meter, Budget budget)
        : meter_(meter), outer_(std::exchange(meter.budget_, budget)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { meter_.budget_ = outer_; }

   private:
    Meter& meter_;
    Budget outer_;
  };

  explicit Meter(std::size_t memory_bytes) : memory_bytes_(memory_bytes) {}

  // Makes the state, which the caller closes before this is destroyed. Null if memory is short.
  lua_State* open();
  static Meter& of(lua_State* lua);

  void refill(Budget budget) { budget_ = budget; }
  // Both throw if the script is past a limit.
  void charge(std::int64_t steps) {
    budget_.spent += steps;
    if (budget_.spent >= budget_.next_look) look();
  }
  void look();

  std::size_t bytes_in_use() const { return used_; }
  // Leaves out of the script's memory what the engine has put in the state.
  void exempt(std::size_t bytes) { exempt_ += bytes; }
  std::string out_of_memory() const;

 private:
  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
  bool admit(std::size_t growth, bool is_string);
  void interrupt();

  lua_State* lua_ = nullptr;
  Budget budget_;
  std::size_t memory_bytes_, used_ = 0, exempt_ = 0;
  std::string long_string_;  // the message, once one has been made
};

}  // namespace tickmarch::script
