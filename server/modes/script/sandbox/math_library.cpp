// IEEE 754 fixes the results of + - * /, floor, fmod and sqrt, but not those of the C library's
// other functions. So these are made of the former, and compiled with no fused operations.
#include <lualib.h>

#include <cmath>
#include <numbers>

#include "tickmarch/server/modes/script/sandbox/library.h"
#include "tickmarch/server/modes/script/sandbox/meter.h"

namespace tickmarch::script {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr std::int64_t kStepsForASeries = 10;

// The sine of the angle and so many quarter turns.
double sine_of(double angle, int quarters) {
  if (!std::isfinite(angle)) return NAN;
  angle = std::fmod(angle, 2 * kPi);
  const double nearest = std::floor(angle / (kPi / 2) + 0.5);
  const double rest = angle - nearest * (kPi / 2);
  const int quadrant = (static_cast<int>(nearest) + quarters) & 3;
  const bool is_cosine = quadrant % 2 == 1;
  double sum = 1;  // Taylor's series, from its last term
  for (int power = is_cosine ? 18 : 19; power > 1; power -= 2) {
    sum = 1 - sum * rest * rest / (power * (power - 1));
  }
  if (!is_cosine) sum *= rest;
  return quadrant < 2 ? sum : 0 - sum;
}

// For a slope from 0 to 1.
double arc_tangent_of(double slope) {
  for (int i = 0; i < 2; ++i) slope /= 1 + std::sqrt(1 + slope * slope);  // halves the angle
  double sum = 0;
  for (int power = 25; power > 0; power -= 2) sum = 1.0 / power - sum * slope * slope;
  return 4 * slope * sum;
}

template <int Quarters>
int math_sine(lua_State* lua) {
  Meter::of(lua).charge(kStepsForASeries);
  lua_pushnumber(lua, sine_of(luaL_checknumber(lua, 1), Quarters));
  return 1;
}

int math_atan(lua_State* lua) {
  Meter::of(lua).charge(kStepsForASeries);
  const double y = luaL_checknumber(lua, 1), x = luaL_optnumber(lua, 2, 1);
  const double rise = std::abs(y), run = std::abs(x);
  double angle = 0;
  if (rise > run) {
    angle = kPi / 2 - arc_tangent_of(run / rise);
  } else if (rise != 0) {
    angle = arc_tangent_of(rise / run);
  }
  if (x < 0) angle = kPi - angle;
  lua_pushnumber(lua, y < 0 ? -angle : angle);
  return 1;
}

int math_pow(lua_State* lua) {
  Meter::of(lua).charge(kStepsForASeries);
  double base = luaL_checknumber(lua, 1), product = 1;
  luaL_checknumber(lua, 2);
  int is_whole = 0;
  const lua_Integer exponent = lua_tointegerx(lua, 2, &is_whole);
  if (is_whole == 0)
    throw ScriptError("math.pow needs a whole exponent; for a root, use math.sqrt");
  const auto bits = static_cast<lua_Unsigned>(exponent);
  for (lua_Unsigned left = exponent < 0 ? 0 - bits : bits; left != 0; left /= 2) {
    if (left % 2 == 1) product *= base;
    base *= base;
  }
  lua_pushnumber(lua, exponent < 0 ? 1 / product : product);
  return 1;
}

int math_random(lua_State* /*lua*/) {
  throw ScriptError("math.random would differ in a replay; use game.random(player, low, high)");
}

}  // namespace

void push_math_library(lua_State* lua) {
  lua_pushcfunction(lua, luaopen_math);
  lua_call(lua, 0, 1);
  lua_newtable(lua);
  copy_fields(lua, -2,
              {"abs", "ceil", "deg", "floor", "fmod", "huge", "max", "maxinteger", "min",
               "mininteger", "modf", "pi", "rad", "sqrt", "tointeger", "type", "ult"});
  set_functions(lua, {{"atan", guarded<math_atan>},
                      {"cos", guarded<math_sine<1>>},
                      {"pow", guarded<math_pow>},
                      {"random", guarded<math_random>},
                      {"sin", guarded<math_sine<0>>}});
}

}  // namespace tickmarch::script
