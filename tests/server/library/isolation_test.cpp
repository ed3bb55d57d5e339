// The library starts no thread, and reads no clock. This program counts the calls that would.
#include <dlfcn.h>
#include <pthread.h>

#include <ctime>
#include <thread>

#include "tickmarch/tests/server/library/field.h"

#if !SANITIZED  // a sanitizer takes these functions for itself

namespace {

thread_local int clock_reads = 0, threads_started = 0;

template <class Function>
Function* real_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t clock, timespec* time) noexcept {
  ++clock_reads;
  return real_function<int(clockid_t, timespec*)>("clock_gettime")(clock, time);
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*),
                   void* argument) noexcept {
  ++threads_started;
  return real_function<int(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*)>(
      "pthread_create")(thread, attributes, run, argument);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace tickmarch::testing {
namespace {

TEST_F(Library, StartsNoThreadAndReadsNoClock) {
  clock_reads = threads_started = 0;
  {
    const local::Plan plan({.map_size = 64, .graph = TICKMARCH_GRAPH_NAVMESH});
    local::Match match = two_bots(plan, 1);
    match.record(path("match.tmr"));
    match.step(100);
    match.clone().save().write(path("save.tmr"));
    match.reset(2);
    for (const char* file : {"match.tmr", "save.tmr"})
      local::Match::load({.path = path(file).c_str()}).step();
  }
  EXPECT_EQ(clock_reads, 0);
  EXPECT_EQ(threads_started, 0);

  // The calls of other libraries are counted.
  (void)std::chrono::steady_clock::now();
  std::thread([] {}).join();
  EXPECT_GT(clock_reads, 0);
  EXPECT_GT(threads_started, 0);
}

}  // namespace
}  // namespace tickmarch::testing

#endif
