/* Calls every function of the C ABI, on a server that hosts hosted.json. It includes the released
 * header, so it is the program that a studio built then. Usage: visitor HOST:PORT */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client_c.h"

#define EXPECT(fact) expect((fact), #fact)
#define SAME(a, b) EXPECT(strcmp((a), (b)) == 0)

static void expect(int fact, const char* words) {
  if (fact) return;
  fprintf(stderr, "not so: %s (%s)\n", words, tickmarch_error());
  exit(1);
}

static const TickmarchEvent* await(TickmarchClient* client, uint32_t kind) {
  for (int polls = 0;; ++polls) {
    const TickmarchEvent* event;
    while ((event = tickmarch_next_event(client)) != NULL) {
      if (event->kind == kind) return event;
      expect(event->kind != TICKMARCH_LEFT, event->text);
    }
    EXPECT(polls < 10000 && tickmarch_poll(client, 25) == 0);
  }
}

static void read_match(TickmarchClient* client) {
  const TickmarchMatch* match = tickmarch_match(client);
  EXPECT(match->width == 48 && match->height == 32 && match->terrain[0] == '.' && match->navmesh);
  EXPECT(match->unit_type_count == 4 && match->ticks_per_second == 20 && !match->fog);
  SAME(match->mode, "skirmish");
  SAME(tickmarch_unit_type(client, 0)->name, "porter");
  EXPECT(tickmarch_unit_type(client, 0)->radius == 0.5 && tickmarch_unit_type(client, 1)->flies);
  SAME(tickmarch_order_name(client, 5), "train");
  SAME(tickmarch_notice_name(client, 0), "trained");
  SAME(tickmarch_field_name(client, 0), "health");
  SAME(tickmarch_player_field_name(client, 0), "gold");
  SAME(tickmarch_seat(client, 0)->name, "Cy");
  EXPECT(tickmarch_player(client, 1)->team == 2 && tickmarch_player(client, 99) == NULL);
  EXPECT(tickmarch_lobby(client)->debug && strlen(tickmarch_ticket(client)) > 0);
}

static void read_units(TickmarchClient* client) {
  const TickmarchStatus status = *tickmarch_status(client);
  uint32_t count = 0;
  const TickmarchUnit* units = tickmarch_units(client, status.tick, &count);
  EXPECT(status.state == TICKMARCH_PLAYING && status.synced && status.player == 1);
  EXPECT(count >= 5 && units[2].id == 2 && units[2].player == 1 && units[2].type == 0);
  EXPECT(units[2].x == 3.5F && units[2].y == 28.5F && units[2].height == 3);
  EXPECT(tickmarch_smooth_units(client, status.render_tick, &count)[4].player == 2);
  EXPECT(tickmarch_fields(client, 0)[0] == 600 && tickmarch_player_fields(client, 1)[0] == 500);
}

int main(int argc, char** argv) {
  const uint32_t porter = 1;
  const TickmarchOptions options = {
      .size = sizeof options, .name = "Cy", .password = "open sesame"};
  const TickmarchOrder move = {
      .size = sizeof move, .units = &porter, .unit_count = 1, .x = 6.5, .y = 9.5};
  const TickmarchRequest inspect = {
      .size = sizeof inspect, .kind = TICKMARCH_INSPECT, .unit = porter};
  TickmarchClient* client;

  EXPECT(argc == 2 && tickmarch_connect("127.0.0.1:no", NULL) == NULL && *tickmarch_error());
  EXPECT((client = tickmarch_connect(argv[1], &options)) != NULL);
  await(client, TICKMARCH_SYNCED);
  tickmarch_set_camera(client, 0, 0, 16, 16);
  EXPECT(tickmarch_order(client, &move) == 0 && await(client, TICKMARCH_ACCEPTED)->order == 0);
  EXPECT(await(client, TICKMARCH_NOTICE)->units[0] == porter);
  read_match(client);
  read_units(client);
  EXPECT(tickmarch_request(client, &inspect) == 0);
  await(client, TICKMARCH_INSPECTED);
  EXPECT(tickmarch_inspection(client)->unit == porter);
  EXPECT(tickmarch_ask_summary(argv[1], 60000)->needs_password);
  SAME(tickmarch_summary_match(0)->map_name, "bridge.tmap");
  tickmarch_close(client);
  puts("as it was");
  return 0;
}
