-- For game modes in Lua. Copy it beside your own.
std = "lua54"
max_line_length = 100
globals = { "state" }
read_globals = { "game", "skirmish", math = { fields = { "pow" } } }
not_globals = {
  "collectgarbage", "coroutine", "debug", "dofile", "getmetatable", "io", "load", "loadfile", "os",
  "package", "pcall", "rawequal", "rawget", "rawlen", "rawset", "setmetatable", "utf8", "warn",
  "xpcall",
}

-- The annotations define the API, with empty functions.
files["**/tickmarch.lua"] = {
  globals = { "game", "skirmish", "math" },
  unused_args = false,
  max_line_length = false,
}
