// How a client reaches a server in its own process. The two may be in different shared libraries,
// of different releases, so this is plain C, and only ever grows at its end. Programs only pass the
// pointer on, and the header is not installed.
#pragma once

#include <cstdint>

// None of the calls throws. Times are microseconds on the client's steady clock.
struct TickmarchLocalServer {
  std::uint32_t size;
  // A link for one client, or null. It keeps the server alive until it is closed.
  void* (*open)(TickmarchLocalServer* server);
  void (*close)(void* link);
  // Lets the server do what is due, such as stepping its match.
  void (*update)(void* link, std::int64_t now_us);
  void (*send)(void* link, std::int64_t now_us, const std::uint8_t* datagram, std::uint32_t count);
  // Null if there is none. The datagram is valid until the next receive().
  const std::uint8_t* (*receive)(void* link, std::uint32_t* count);
};
