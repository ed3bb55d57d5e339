/* The C ABI of the Tickmarch client; link with -ltickmarch_client.
 *
 * Distances are in cells, and text is UTF-8. One thread at a time may use a client. A pointer that
 * a function returns belongs to the client, and is valid until the next tickmarch_poll() or the
 * next call of that function. Later versions only add functions, values, and fields at the end of
 * structs other than TickmarchUnit: ignore values that you do not know. */
#ifndef TICKMARCH_CLIENT_C_H
#define TICKMARCH_CLIENT_C_H

#include <stdint.h>

#if defined(__GNUC__)
#define TICKMARCH_API __attribute__((visibility("default")))
#else
#define TICKMARCH_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum { TICKMARCH_CONNECTING, TICKMARCH_PLAYING, TICKMARCH_RECONNECTING, TICKMARCH_CLOSED };

enum {
  TICKMARCH_MOVE,
  TICKMARCH_STOP,
  TICKMARCH_HOLD,
  TICKMARCH_PATROL,
  TICKMARCH_FOLLOW,
  TICKMARCH_FORMATION
};

enum {
  TICKMARCH_JOINED,          /* tick */
  TICKMARCH_MATCH_STARTED,   /* tickmarch_match() is known; the terrain and the units follow */
  TICKMARCH_SYNCED,          /* the terrain and the units are all there */
  TICKMARCH_ACCEPTED,        /* order, tick */
  TICKMARCH_REJECTED,        /* order, text */
  TICKMARCH_NOTICE,          /* notice, tick, units */
  TICKMARCH_TERRAIN_CHANGED, /* area */
  TICKMARCH_MATCH_ENDED,     /* tick, text */
  TICKMARCH_INTERRUPTED,     /* the client is trying to get the connection back */
  TICKMARCH_RESUMED,         /* MATCH_STARTED and SYNCED follow again */
  TICKMARCH_LEFT             /* cause, text; always the last, also when joining fails */
};

enum { TICKMARCH_ARRIVED, TICKMARCH_GAVE_UP };

enum {
  TICKMARCH_CAUSE_OTHER,
  TICKMARCH_CAUSE_QUIT,
  TICKMARCH_CAUSE_TIMED_OUT,
  TICKMARCH_CAUSE_MATCH_ENDED,
  TICKMARCH_CAUSE_SERVER_CLOSED,
  TICKMARCH_CAUSE_KICKED,
  TICKMARCH_CAUSE_FULL,
  TICKMARCH_CAUSE_WRONG_PASSWORD,
  TICKMARCH_CAUSE_BANNED,
  TICKMARCH_CAUSE_WRONG_VERSION,
  TICKMARCH_CAUSE_TOKEN_EXPIRED,
  TICKMARCH_CAUSE_TOKEN_INVALID,
  TICKMARCH_CAUSE_TOKEN_REQUIRED,
  TICKMARCH_CAUSE_TOO_MANY_TRIES,
  TICKMARCH_CAUSE_WRONG_SERVER_KEY,
  TICKMARCH_CAUSE_SEAT_LOST,
  TICKMARCH_CAUSE_REPLACED,
  TICKMARCH_CAUSE_PROTOCOL_ERROR
};

typedef struct TickmarchClient TickmarchClient;

/* Set `size` to its sizeof. Whatever is left at zero has its default. */
typedef struct TickmarchOptions {
  uint32_t size;
  uint32_t spectate;
  const char* name;
  const char* match;
  const char* password;
  const char* server_key; /* the public key to pin, in base64 */
  const char* token;      /* a connect token, in base64 */
  const char* ticket;     /* of an earlier client, to take its seat back */
  uint32_t connect_timeout_ms;
  uint32_t reconnect_timeout_ms;
} TickmarchOptions;

/* Set `size` to its sizeof. */
typedef struct TickmarchOrder {
  uint32_t size;
  uint32_t kind;
  const uint32_t* units;
  const uint8_t* data; /* for a game mode's own kinds */
  uint32_t unit_count;
  uint32_t data_size;
  uint32_t queued;
  uint32_t target;
  double x, y, height;
  double facing_x, facing_y;
} TickmarchOrder;

typedef struct TickmarchEvent {
  uint32_t kind;
  uint32_t tick;
  uint64_t order;
  const char* text; /* never null */
  const uint32_t* units;
  uint32_t unit_count;
  uint32_t notice;
  uint32_t cause;
  int32_t x, y, width, height; /* the area */
} TickmarchEvent;

typedef struct TickmarchStatus {
  uint32_t state;
  uint32_t synced;
  uint32_t player; /* 0 for a spectator */
  uint32_t team;
  uint32_t tick; /* the newest that has arrived */
  uint32_t waiting_orders;
  double server_tick; /* an estimate of the tick that the server is at */
  double render_tick; /* the time to draw */
  double round_trip_ms;
  double loss; /* from 0 to 1 */
  uint64_t bytes_sent, bytes_received;
} TickmarchStatus;

typedef struct TickmarchMatch {
  const char* map_name;
  const uint8_t* terrain; /* a byte for each cell, row by row */
  int32_t width, height;
  int32_t ticks_per_second;
  uint32_t unit_type_count;
  uint32_t field_count;
} TickmarchMatch;

typedef struct TickmarchUnitType {
  const char* name;
  double radius;
  double speed; /* cells a second */
} TickmarchUnitType;

typedef struct TickmarchUnit {
  uint32_t id;
  uint16_t player;
  uint16_t type;
  float x, y, height;
  float velocity_x, velocity_y; /* cells a second */
} TickmarchUnit;

/* Why the last call that failed on this thread did. */
TICKMARCH_API const char* tickmarch_error(void);

/* Null on failure. Blocks only to look the name up; joining goes on in tickmarch_poll(). The
 * options may be null, and so may the address if they have a token. */
TICKMARCH_API TickmarchClient* tickmarch_connect(const char* address,
                                                 const TickmarchOptions* options);
/* Gives up the seat, and frees the client. */
TICKMARCH_API void tickmarch_close(TickmarchClient* client);

/* Call it at least twenty times a second. If nothing has arrived, it waits up to `wait_ms`, or
 * 25 ms if that is less. Returns 0, or -1 on failure. */
TICKMARCH_API int32_t tickmarch_poll(TickmarchClient* client, uint32_t wait_ms);
/* Null when there are no more. */
TICKMARCH_API const TickmarchEvent* tickmarch_next_event(TickmarchClient* client);

/* The number that its ACCEPTED or REJECTED event will have, or -1 on failure. */
TICKMARCH_API int64_t tickmarch_order(TickmarchClient* client, const TickmarchOrder* order);
/* Units here come first when bandwidth is short, with the player's own. */
TICKMARCH_API void tickmarch_set_camera(TickmarchClient* client, int32_t x, int32_t y,
                                        int32_t width, int32_t height);

TICKMARCH_API const TickmarchStatus* tickmarch_status(TickmarchClient* client);
/* A secret that lets a restarted program take the seat back. Empty until joined. */
TICKMARCH_API const char* tickmarch_ticket(TickmarchClient* client);
TICKMARCH_API const TickmarchMatch* tickmarch_match(TickmarchClient* client);
/* These two give null past the count. */
TICKMARCH_API const TickmarchUnitType* tickmarch_unit_type(TickmarchClient* client, uint32_t index);
TICKMARCH_API const char* tickmarch_field_name(TickmarchClient* client, uint32_t index);

/* The best knowledge of a recent tick. */
TICKMARCH_API const TickmarchUnit* tickmarch_units(TickmarchClient* client, uint32_t tick,
                                                   uint32_t* count);
/* The same for any time, with corrections spread out so that nothing jumps. */
TICKMARCH_API const TickmarchUnit* tickmarch_smooth_units(TickmarchClient* client, double tick,
                                                          uint32_t* count);
/* The newest values of the match's fields; null for an unknown unit, or if there are none. */
TICKMARCH_API const int32_t* tickmarch_fields(TickmarchClient* client, uint32_t unit);

#ifdef __cplusplus
}
#endif

#endif
