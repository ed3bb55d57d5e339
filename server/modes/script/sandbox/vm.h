// One metered Lua state, and the only way into it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tickmarch/server/modes/script/sandbox/meter.h"

namespace tickmarch::script {

class Vm {
 public:
  // Errors that belong to no line are put down to `main_file`.
  Vm(std::size_t memory_bytes, std::string main_file);
  Vm(const Vm&) = delete;
  Vm& operator=(const Vm&) = delete;
  ~Vm();

  lua_State* lua() const { return lua_; }
  Meter& meter() { return meter_; }

  // Runs work that uses the state, on an empty stack. Any error leaves as a ScriptError that begins
  // "FILE:LINE: " and ends with a traceback, and every later call throws the same. Calls may nest.
  void run(const std::function<void()>& work);
  bool failed() const { return !failure_.empty(); }

  // Inside run(): compiles the text, and pushes it as a function. Messages name it `file`.
  void push_chunk(std::string file, std::string_view text);
  // Makes a message printable, with a file's name in place of the "[3]" that it may begin with.
  std::string with_file_name(std::string_view message) const;

 private:
  static int note_failure(lua_State* lua);
  std::string traceback() const;

  Meter meter_;
  lua_State* lua_;
  std::string main_file_, failure_;
  std::vector<std::string> files_;  // by the number of the chunk
};

}  // namespace tickmarch::script
