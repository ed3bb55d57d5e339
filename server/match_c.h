/* The C ABI of a match in the caller's own process; link with -ltickmarch_match. See
 * docs/library.md.
 *
 * A plan is a prepared map with its mode, rules and seats. It never changes, so any number of
 * threads may use it at once. A match or a save belongs to one thread at a time, and does all its
 * work inside that thread's calls.
 *
 * A function that fails returns null or -1, and tickmarch_match_error() says why. A pointer that it
 * returns belongs to the handle, and is valid until the next step or reset, or the next call of
 * that function with the same arguments. Text is UTF-8. Later versions only add functions, values,
 * and fields at the end of structs other than TickmarchNotice. */
#ifndef TICKMARCH_MATCH_C_H
#define TICKMARCH_MATCH_C_H

#include <stdint.h>

/* Only for its constants and structs; the client library need not be linked. */
#include "tickmarch/net/client_c.h"

#if defined(_WIN32) && defined(TICKMARCH_MATCH_EXPORTS)
#define TICKMARCH_MATCH_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TICKMARCH_MATCH_API __attribute__((visibility("default")))
#else
#define TICKMARCH_MATCH_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Whole-number distances are in these parts of a cell. A unit's id is its slot in a view, plus its
 * generation shifted left by so many bits. */
enum { TICKMARCH_CELL = 1024, TICKMARCH_SLOT_BITS = 20 };

enum { TICKMARCH_BOT_NONE, TICKMARCH_BOT_HARD, TICKMARCH_BOT_EASY };
enum { TICKMARCH_FOG_DEFAULT, TICKMARCH_FOG_ON, TICKMARCH_FOG_OFF };
enum { TICKMARCH_GRAPH_DEFAULT, TICKMARCH_GRAPH_GRID, TICKMARCH_GRAPH_NAVMESH };

/* The mode's lists of names. Its orders and notices count from TICKMARCH_FIRST_OWN_KIND. */
enum {
  TICKMARCH_NAMES_FIELDS,
  TICKMARCH_NAMES_PLAYER_FIELDS,
  TICKMARCH_NAMES_ORDERS,
  TICKMARCH_NAMES_NOTICES
};

/* Indices into TickmarchView.status. */
enum {
  TICKMARCH_STATUS_FACING,    /* 0 for the way that it last moved; else 1 + 256ths of a turn */
  TICKMARCH_STATUS_FLAGS,     /* 1 cloaked, 2 frozen, 4 stowed */
  TICKMARCH_STATUS_SPEED,     /* 0 for its type's */
  TICKMARCH_STATUS_SIGHT,     /* 0 for its type's; else 1 + its sight */
  TICKMARCH_STATUS_DETECTION, /* the range within which it sees cloaked units */
  TICKMARCH_STATUS_CARRIER,   /* 1 + the id of the unit that it is stowed in, or 0 */
  TICKMARCH_STATUS_OPEN_TO    /* of a gate: bit n for each team n that may pass */
};

typedef struct TickmarchPlan TickmarchPlan;
typedef struct TickmarchLocalMatch TickmarchLocalMatch;
typedef struct TickmarchSave TickmarchSave;

/* Takes each line that a script prints, on the thread that runs it. It must not use that match. */
typedef void (*TickmarchPrint)(void* context, const char* line);

/* Set `size` to the struct's sizeof. A field that is left at zero has its default. */
typedef struct TickmarchPlanOptions {
  uint32_t size;
  uint32_t player_count; /* of the seats; 2 */
  const uint8_t* teams;  /* one for each seat, from 1; by default each is alone */
  const char* mode;      /* "skirmish", "sandbox", or the path of a .lua file */
  const char* map;       /* a path; by default the mode's own map, or a generated one */
  const char* rules;     /* a path; by default the mode's own rules, or the built-in ones */
  const char* rules_text;
  /* For each seat null, or words such as "faction=orcs hero=mage". */
  const char* const* choices;
  uint32_t map_size; /* the side of a generated map; 192 */
  uint32_t map_seed; /* 1 */
  uint32_t units;    /* for each player of a mode with no lobby, such as the sandbox; 200 */
  /* The fields above cannot be given with a scenario. */
  uint32_t ticks; /* the time limit; by default the scenario's or the rules' */
  const char* scenario;
  /* With this, `scenario` is not read. It names the text in errors, and gives its folder. */
  const char* scenario_text;
  uint32_t fog, graph;
  TickmarchPrint print; /* must last as long as the plan's matches and their saves */
  void* print_context;
} TickmarchPlanOptions;

/* Set `size` to the struct's sizeof, and either `path` or `bytes`: a save, or a replay. */
typedef struct TickmarchLoadOptions {
  uint32_t size;
  uint32_t has_tick; /* if not, it goes on from the last */
  uint32_t tick;
  const char* path;
  const uint8_t* bytes;
  uint64_t byte_count;
  const TickmarchPlan* plan; /* its prepared map is shared if it fits, which is much quicker */
  const char *mode, *rules, *rules_text; /* to go on with changed ones */
  TickmarchPrint print;                  /* for `mode` */
  void* print_context;
} TickmarchLoadOptions;

/* Many orders of one unit each, as arrays of `count` elements. Set `size` to the struct's sizeof. A
 * null array stands for zeros, but null `targets` for TICKMARCH_NO_UNIT. */
typedef struct TickmarchOrderArrays {
  uint32_t size;
  uint32_t count;
  const uint32_t* units; /* TICKMARCH_NO_UNIT for an order that names none */
  const uint32_t *kinds, *targets;
  const int32_t *x, *y, *height; /* in 1/1024 of a cell */
  const uint8_t* queued;
  const uint8_t* data; /* `data_size` bytes for each order; only a mode's own kinds get them */
  uint32_t data_size;
} TickmarchOrderArrays;

typedef struct TickmarchMatchStatus {
  uint32_t tick;
  uint32_t over;
  uint32_t winners;     /* bit n for player n */
  uint32_t order_count; /* of those that were given for the last step */
  /* For each of them, 1 if it was carried out. tickmarch_match_verdict() has the words. */
  const uint8_t* accepted;
  const char* reason; /* why it is over, such as "victory"; else empty */
  const char* lost;   /* what loading could not keep; empty if it goes on exactly */
  uint64_t seed;
} TickmarchMatchStatus;

typedef struct TickmarchMatchPlayer {
  const char* name;
  const int32_t* fields; /* one for each of TICKMARCH_NAMES_PLAYER_FIELDS */
  uint32_t team;
  uint32_t bot;                          /* a TICKMARCH_BOT_ value */
  uint32_t seatless;                     /* a side of the mode; these come after the seats */
  uint32_t playing;                      /* until it surrenders or is defeated */
  uint32_t allies, sight_from, controls; /* as in TickmarchPlayerStatus */
} TickmarchMatchPlayer;

/* Something that happened to a unit. */
typedef struct TickmarchNotice {
  uint32_t tick;
  uint32_t kind; /* TICKMARCH_ARRIVED, TICKMARCH_GAVE_UP, TICKMARCH_REMOVED, or the mode's own */
  uint32_t unit, player;
} TickmarchNotice;

/* What one team knows. The units are arrays of `slot_count` elements, which are the match's own and
 * must not be written. Under fog, each team has its own slots and ids, and a structure that it only
 * remembers is as it was last seen. */
typedef struct TickmarchView {
  uint32_t tick;
  uint32_t slot_count;
  const uint8_t* player; /* 0 for an empty slot, whose other values mean nothing */
  const uint8_t* type;
  const uint16_t* generation;
  const int32_t *x, *y, *height;  /* in 1/1024 of a cell */
  const int32_t* const* fields;   /* an array for each of TICKMARCH_NAMES_FIELDS */
  const int32_t* const* status;   /* an array for each TICKMARCH_STATUS_ value */
  const uint8_t* terrain;         /* a byte for each cell, row by row, with the edits that it saw */
  const TickmarchNotice* notices; /* of all the ticks of the last step */
  uint32_t field_count, status_count, notice_count;
  uint32_t terrain_changed; /* in the last step */
} TickmarchView;

/* The error message of the last call that failed on this thread. */
TICKMARCH_MATCH_API const char* tickmarch_match_error(void);

/* Reads the files and prepares the map, which is the slow part. The options may be null. */
TICKMARCH_MATCH_API TickmarchPlan* tickmarch_plan_create(const TickmarchPlanOptions* options);
/* Its matches go on. Like the other closing functions, it takes null. */
TICKMARCH_MATCH_API void tickmarch_plan_close(TickmarchPlan* plan);

TICKMARCH_MATCH_API TickmarchLocalMatch* tickmarch_match_create(const TickmarchPlan* plan,
                                                                uint64_t seed);
/* With its bots, and the orders that wait for the next step. It is not recorded. */
TICKMARCH_MATCH_API TickmarchLocalMatch* tickmarch_match_clone(const TickmarchLocalMatch* match);
TICKMARCH_MATCH_API TickmarchLocalMatch* tickmarch_match_load(const TickmarchLoadOptions* options);
/* Begins again, with fresh bots in the same seats. Like closing, it ends any recording. */
TICKMARCH_MATCH_API int32_t tickmarch_match_reset(TickmarchLocalMatch* match, uint64_t seed);
TICKMARCH_MATCH_API void tickmarch_match_close(TickmarchLocalMatch* match);

/* Gives a seat to a bot, or with TICKMARCH_BOT_NONE takes it back, at any tick. */
TICKMARCH_MATCH_API int32_t tickmarch_match_set_bot(TickmarchLocalMatch* match, uint32_t player,
                                                    uint32_t level);

/* These queue orders for the next step, in the ids of the player's team's view. The orders of a
 * step are numbered from 0, and they return the number of the first. They fail only for what is no
 * order at all; one that the game refuses gets a verdict. */
TICKMARCH_MATCH_API int32_t tickmarch_match_order(TickmarchLocalMatch* match, uint32_t player,
                                                  const TickmarchOrder* order);
TICKMARCH_MATCH_API int32_t tickmarch_match_orders(TickmarchLocalMatch* match, uint32_t player,
                                                   const TickmarchOrderArrays* orders);
/* Returns how many ticks passed, which is fewer if the match ends. If its mode fails, the match can
 * only be reset or closed. */
TICKMARCH_MATCH_API int32_t tickmarch_match_step(TickmarchLocalMatch* match, uint32_t ticks);
/* Why that order of the last step was refused; empty if it was carried out. */
TICKMARCH_MATCH_API const char* tickmarch_match_verdict(TickmarchLocalMatch* match, uint32_t order);

TICKMARCH_MATCH_API const TickmarchMatchStatus* tickmarch_match_status(TickmarchLocalMatch* match);
/* Of the whole state, as `tickmarch run` prints it. It is 0 on failure. */
TICKMARCH_MATCH_API uint64_t tickmarch_match_hash(TickmarchLocalMatch* match);
/* Players count from 1. */
TICKMARCH_MATCH_API const TickmarchMatchPlayer* tickmarch_match_player(TickmarchLocalMatch* match,
                                                                       uint32_t player);
/* Team 0 sees everything. */
TICKMARCH_MATCH_API const TickmarchView* tickmarch_match_view(TickmarchLocalMatch* match,
                                                              uint32_t team);
/* A byte for each cell, row by row: 1 if the team sees it now, and else 0. */
TICKMARCH_MATCH_API const uint8_t* tickmarch_match_visible(TickmarchLocalMatch* match,
                                                           uint32_t team);

/* What never changes, as a client is told it; the terrain is the map's, without edits. What these
 * return is valid until the match is closed. */
TICKMARCH_MATCH_API const TickmarchMatch* tickmarch_match_info(TickmarchLocalMatch* match);
TICKMARCH_MATCH_API const TickmarchUnitType* tickmarch_match_unit_type(TickmarchLocalMatch* match,
                                                                       uint32_t index);
TICKMARCH_MATCH_API const char* tickmarch_match_name(TickmarchLocalMatch* match, uint32_t list,
                                                     uint32_t index);

/* Records a replay to a new file, from the present tick. A null path ends the recording, and fails
 * if any of it could not be written. */
TICKMARCH_MATCH_API int32_t tickmarch_match_record(TickmarchLocalMatch* match, const char* path);

/* Only copies the state, without the orders that wait for the next step. The calls below do the
 * slow part, on any thread, while the match goes on or after it is closed. */
TICKMARCH_MATCH_API TickmarchSave* tickmarch_match_save(const TickmarchLocalMatch* match);
/* The contents of a .tmr file, valid until the save is closed. */
TICKMARCH_MATCH_API const uint8_t* tickmarch_save_bytes(TickmarchSave* save, uint64_t* count);
/* A write that fails or is cut short leaves an earlier file as it was. */
TICKMARCH_MATCH_API int32_t tickmarch_save_write(TickmarchSave* save, const char* path);
TICKMARCH_MATCH_API void tickmarch_save_close(TickmarchSave* save);

#ifdef __cplusplus
}
#endif

#endif
