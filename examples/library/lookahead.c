/* Plays a small fight by trying each of four moves on a clone, and keeping the one that leaves it
 * with the most health against its enemy's. Usage: lookahead [REPLAY.tmr] */
#include <stdio.h>
#include <stdlib.h>
#include <tickmarch/server/match_c.h>

/* The skirmish's second order, and its first field. tickmarch_match_name() lists them. */
enum { ATTACK_MOVE = TICKMARCH_FIRST_OWN_KIND + 1, HEALTH = 0, MOST_UNITS = 8 };

static const char scenario[] =
    "{\"map\": {\"size\": 64}, \"mode\": \"skirmish\", \"ticks\": 2400, \"units\": ["
    "{\"player\": 1, \"type\": \"ranger\", \"at\": [28, 31]},"
    "{\"player\": 1, \"type\": \"ranger\", \"at\": [28, 33]},"
    "{\"player\": 2, \"type\": \"infantry\", \"at\": [35, 31]},"
    "{\"player\": 2, \"type\": \"infantry\", \"at\": [35, 33]}]}";

static void check(int succeeded) {
  if (succeeded) return;
  fprintf(stderr, "%s\n", tickmarch_match_error());
  exit(1);
}

/* Sends player 1's units two cells along x, or has them fight their way there. */
static void play(TickmarchLocalMatch* match, int move) {
  const TickmarchView* view = tickmarch_match_view(match, 1);
  uint32_t units[MOST_UNITS], kinds[MOST_UNITS], count = 0;
  int32_t x[MOST_UNITS], y[MOST_UNITS];
  for (uint32_t slot = 0; slot < view->slot_count && count < MOST_UNITS; ++slot) {
    if (view->player[slot] != 1) continue;
    units[count] = slot | (uint32_t)view->generation[slot] << TICKMARCH_SLOT_BITS;
    kinds[count] = move < 2 ? ATTACK_MOVE : TICKMARCH_MOVE;
    x[count] = view->x[slot] + (move % 2 == 0 ? 2 : -2) * TICKMARCH_CELL;
    y[count++] = view->y[slot];
  }
  const TickmarchOrderArrays orders = {
      .size = sizeof orders, .count = count, .units = units, .kinds = kinds, .x = x, .y = y};
  check(tickmarch_match_orders(match, 1, &orders) >= 0);
  check(tickmarch_match_step(match, 20) >= 0);
}

static int32_t lead_in_health(TickmarchLocalMatch* match) {
  const TickmarchView* view = tickmarch_match_view(match, 1);
  int32_t lead = 0;
  for (uint32_t slot = 0; slot < view->slot_count; ++slot) {
    if (view->player[slot] == 1) lead += view->fields[HEALTH][slot];
    if (view->player[slot] == 2) lead -= view->fields[HEALTH][slot];
  }
  return lead;
}

int main(int argc, char** argv) {
  const TickmarchPlanOptions options = {.size = sizeof options, .scenario_text = scenario};
  TickmarchPlan* plan = tickmarch_plan_create(&options);
  check(plan != NULL);
  TickmarchLocalMatch* match = tickmarch_match_create(plan, 1);
  check(match != NULL);
  if (argc > 1) check(tickmarch_match_record(match, argv[1]) == 0);

  while (!tickmarch_match_status(match)->over) {
    int best = 0;
    int32_t best_lead = INT32_MIN;
    for (int move = 0; move < 4; ++move) {
      TickmarchLocalMatch* trial = tickmarch_match_clone(match);
      check(trial != NULL);
      play(trial, move);
      if (lead_in_health(trial) > best_lead) best = move, best_lead = lead_in_health(trial);
      tickmarch_match_close(trial);
    }
    play(match, best);
  }

  check(tickmarch_match_record(match, NULL) == 0);
  const TickmarchMatchStatus* status = tickmarch_match_status(match);
  printf("%s at tick %u; player 1 %s\n", status->reason, status->tick,
         status->winners & 1U << 1 ? "won" : "did not win");
  tickmarch_match_close(match);
  tickmarch_plan_close(plan);
  return 0;
}
