// Joins a match, sends one of its units three cells to the right, and leaves when it is there.
// Usage: march HOST:PORT
#include <tickmarch/net/client.h>

#include <algorithm>
#include <cstdio>

using namespace tickmarch::net;

int main(int argc, char** argv) {
  const auto connected = UdpClient::connect(argc > 1 ? argv[1] : "localhost", {.name = "C++"});
  if (!connected) {
    std::fprintf(stderr, "%s\n", connected.error().c_str());
    return 1;
  }
  UdpClient& client = **connected;
  const auto fixed = [](float cells) { return static_cast<std::int32_t>(cells * kCellSize); };

  for (std::vector<Unit> units;;) {
    client.poll(std::chrono::milliseconds(16));
    client.units_at(client.tick(), units);
    const auto own = std::ranges::find(units, client.seat().player, &Unit::player);
    for (Event event; client.next_event(event);) {
      if (event.kind == EventKind::Rejected || event.kind == EventKind::Left) {
        std::fprintf(stderr, "%s\n", event.text.c_str());
        return 1;
      }
      if (own == units.end()) continue;
      if (event.kind == EventKind::Synced) {
        client.order({.units = {own->id}, .to = {fixed(own->x + 3), fixed(own->y)}}).value();
      } else if (event.kind == EventKind::Notice && event.notice == NoticeKind::Arrived) {
        std::printf("%s %u arrived at %.0f, %.0f\n",
                    client.match().unit_types[own->type].name.c_str(), own->id, own->x, own->y);
        return 0;
      }
    }
  }
}
