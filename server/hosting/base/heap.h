// Makes glibc's allocator return freed memory to the system. Left to itself, glibc keeps freed
// memory in an arena for each thread, so a server's resident size would creep up. With another C
// library these do nothing.
#pragma once

#include <cstdlib>  // defines __GLIBC__

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace tickmarch::server {

// Call once, before any thread starts. Setting the thresholds stops glibc from raising them to the
// size of the largest block that was freed.
inline void limit_heap_retention() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 10);
  mallopt(M_ARENA_MAX, 2);
#endif
}

// Call between matches. The thresholds release only the top of a heap; this also releases the free
// pages in the middle.
inline void release_free_heap() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace tickmarch::server
