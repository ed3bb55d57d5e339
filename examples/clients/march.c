/* Joins a match, sends one of its units three cells to the right, and leaves when it is there.
 * Usage: march HOST:PORT, or if it is built with -DWITH_OFFLINE, march --offline */
#include <stdio.h>
#include <string.h>
#include <tickmarch/net/client_c.h>
#ifdef WITH_OFFLINE
#include <tickmarch/server/offline_c.h>
#endif

static void send_first_unit(TickmarchClient* client) {
  const TickmarchStatus* status = tickmarch_status(client);
  uint32_t count = 0;
  const TickmarchUnit* units = tickmarch_units(client, status->tick, &count);
  for (uint32_t i = 0; i < count; ++i) {
    if (units[i].player != status->player) continue;
    const TickmarchOrder order = {.size = sizeof order,
                                  .kind = TICKMARCH_MOVE,
                                  .units = &units[i].id,
                                  .unit_count = 1,
                                  .x = units[i].x + 3,
                                  .y = units[i].y};
    tickmarch_order(client, &order);
    return;
  }
}

static void show(TickmarchClient* client, uint32_t id, uint32_t tick) {
  uint32_t count = 0;
  const TickmarchUnit* units = tickmarch_units(client, tick, &count);
  for (uint32_t i = 0; i < count; ++i) {
    if (units[i].id != id) continue;
    printf("%s %u arrived at %.0f, %.0f\n", tickmarch_unit_type(client, units[i].type)->name, id,
           units[i].x, units[i].y);
  }
}

static int play(TickmarchClient* client) {
  while (tickmarch_poll(client, 16) == 0) {
    for (const TickmarchEvent* event; (event = tickmarch_next_event(client)) != NULL;) {
      if (event->kind == TICKMARCH_SYNCED) {
        send_first_unit(client);
      } else if (event->kind == TICKMARCH_NOTICE && event->notice == TICKMARCH_ARRIVED) {
        show(client, event->units[0], event->tick);
        return 0;
      } else if (event->kind == TICKMARCH_REJECTED || event->kind == TICKMARCH_LEFT) {
        fprintf(stderr, "%s\n", event->text);
        return 1;
      }
    }
  }
  return 1;
}

static TickmarchClient* join(const char* address, const TickmarchOptions* options) {
#ifdef WITH_OFFLINE
  if (strcmp(address, "--offline") == 0) {
    const TickmarchPlanOptions sandbox = {
        .size = sizeof sandbox, .mode = "sandbox", .map_size = 64, .units = 1};
    TickmarchPlan* plan = tickmarch_plan_create(&sandbox);
    TickmarchLocalMatch* match = plan != NULL ? tickmarch_match_create(plan, 1) : NULL;
    TickmarchLocalServer* server = match != NULL ? tickmarch_match_serve(match, NULL) : NULL;
    if (server == NULL) fprintf(stderr, "%s\n", tickmarch_match_error());
    TickmarchClient* client = tickmarch_connect_local(server, options);
    /* The client keeps what it needs. A game would keep the match, to save it. */
    tickmarch_local_server_close(server);
    tickmarch_match_close(match);
    tickmarch_plan_close(plan);
    return client;
  }
#endif
  return tickmarch_connect(address, options);
}

int main(int argc, char** argv) {
  const TickmarchOptions options = {.size = sizeof options, .name = "C"};
  TickmarchClient* client = join(argc > 1 ? argv[1] : "localhost", &options);
  if (client == NULL) {
    fprintf(stderr, "%s\n", tickmarch_error());
    return 1;
  }
  const int outcome = play(client);
  tickmarch_close(client);
  return outcome;
}
