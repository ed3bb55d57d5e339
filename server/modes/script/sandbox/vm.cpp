#include "tickmarch/server/modes/script/sandbox/vm.h"

#include <fmt/core.h>

#include <charconv>
#include <optional>

#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/modes/script/sandbox/source.h"
#include "tickmarch/server/modes/script/sandbox/stack.h"

namespace tickmarch::script {
namespace {

constexpr int kTracebackFrames = 12;
constexpr std::size_t kMaxMessageBytes = 1000;

int do_work(lua_State* lua) {
  const auto& work = *static_cast<const std::function<void()>*>(lua_touserdata(lua, 1));
  lua_settop(lua, 0);
  work();
  Meter::of(lua).charge(1);
  return 0;
}

// The number in the "[3]:" that a message begins with.
std::optional<std::size_t> chunk_named(std::string_view message) {
  if (!message.starts_with('[')) return std::nullopt;
  std::size_t chunk = 0;
  const char* end = message.data() + message.size();
  const auto [rest, error] = std::from_chars(message.data() + 1, end, chunk);
  if (error != std::errc() || !std::string_view(rest, end).starts_with("]:")) return std::nullopt;
  return chunk;
}

}  // namespace

Vm::Vm(std::size_t memory_bytes, std::string main_file)
    : meter_(memory_bytes), lua_(meter_.open()), main_file_(std::move(main_file)) {
  if (lua_ == nullptr) throw std::bad_alloc();
  lua_pushlightuserdata(lua_, this);
  lua_rawsetp(lua_, LUA_REGISTRYINDEX, &meter_);
}

Vm::~Vm() { lua_close(lua_); }

void Vm::run(const std::function<void()>& work) {
  if (failed()) throw ScriptError(failure_);
  const int top = lua_gettop(lua_);
  int status = LUA_ERRMEM;
  if (lua_checkstack(lua_, 3) != 0) {
    lua_pushcfunction(lua_, note_failure);
    lua_pushcfunction(lua_, guarded<do_work>);
    lua_pushlightuserdata(lua_, const_cast<std::function<void()>*>(&work));
    status = lua_pcall(lua_, 1, 0, top + 1);
    lua_settop(lua_, top);
  }
  // Lua calls no handler for these.
  if (status != LUA_OK && !failed()) {
    failure_ = with_file_name(status == LUA_ERRMEM ? meter_.out_of_memory() : "stack overflow");
  }
  if (failed()) throw ScriptError(failure_);
}

void Vm::push_chunk(std::string file, std::string_view text) {
  const std::string name = fmt::format("=[{}]", files_.size());
  files_.push_back(std::move(file));
  const Result<std::string> rewritten = rewrite_source(text);
  if (!rewritten) throw ScriptError(name.substr(1) + ":" + rewritten.error());
  const auto compiles = [&](std::string_view source) {
    return luaL_loadbufferx(lua_, source.data(), source.size(), name.c_str(), "t") == LUA_OK;
  };
  if (compiles(*rewritten)) return;
  // The message should quote what the designer wrote.
  if (compiles(text)) lua_pop(lua_, 1);
  const std::string message = display(lua_, -1);
  throw ScriptError(chunk_named(message) ? message : name.substr(1) + ":1: " + message);
}

// The innermost call's handler has the whole traceback, so the outer ones keep its message.
int Vm::note_failure(lua_State* lua) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &Meter::of(lua));
  Vm& vm = *static_cast<Vm*>(lua_touserdata(lua, -1));
  if (vm.failed()) return 1;
  std::string message = display(lua, 1).substr(0, kMaxMessageBytes);
  if (lua_isstring(lua, 1) == 0) message = "error() was given " + describe(lua, 1);
  if (!chunk_named(message)) message = position_in_script(lua) + message;
  vm.failure_ = vm.with_file_name(message) + vm.traceback();
  return 1;
}

std::string Vm::with_file_name(std::string_view message) const {
  const std::optional<std::size_t> chunk = chunk_named(message);
  if (!chunk || *chunk >= files_.size()) {
    return server::printable(fmt::format("{}: {}", main_file_, message));
  }
  return server::printable(files_[*chunk] + std::string(message.substr(message.find(':'))));
}

std::string Vm::traceback() const {
  std::string lines;
  lua_Debug frame;
  for (int level = 0, shown = 0; lua_getstack(lua_, level, &frame) != 0; ++level) {
    lua_getinfo(lua_, "Sln", &frame);
    if (frame.currentline <= 0) continue;
    if (++shown > kTracebackFrames) {
      lines += "\n  ...";
      break;
    }
    std::string function = fmt::format("the function at line {}", frame.linedefined);
    if (frame.name != nullptr) function = fmt::format("'{:.64}'", frame.name);
    if (frame.linedefined == 0) function = "the file";
    lines += "\n  " + with_file_name(fmt::format("{}:{}: in {}", frame.source + 1,
                                                 frame.currentline, function));
  }
  return lines.empty() ? "" : "\nstack traceback:" + lines;
}

}  // namespace tickmarch::script
