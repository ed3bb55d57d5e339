/* Offline play: a match of match_c.h as the server of clients in the same process. It is part of
 * libtickmarch_match, unless that is built without the client SDK. See docs/sdk.md. */
#ifndef TICKMARCH_OFFLINE_C_H
#define TICKMARCH_OFFLINE_C_H

#include "tickmarch/server/match_c.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Set `size` to the struct's sizeof. A field that is left at zero has its default. */
typedef struct TickmarchServeOptions {
  uint32_t size;
  uint32_t speed; /* seconds of the match that pass in a real one; 1 */
} TickmarchServeOptions;

/* Gives a server for tickmarch_connect_local(), or null. The options may be null. If the match has
 * a server already, this is one more handle to it, and the options are ignored.
 *
 * Clients take the seats that have no bot, and the match is stepped inside their polls. Until the
 * server's handles and clients are all closed, the match can be read, saved, cloned and recorded,
 * but not changed. It may be closed at any time. One thread at a time may use all of these.
 *
 * Any call of a client may step the match, so what the match returned before it is no longer valid.
 * Only the clients get verdicts, notices and changes of terrain; the match's own are empty. */
TICKMARCH_MATCH_API TickmarchLocalServer* tickmarch_match_serve(
    TickmarchLocalMatch* match, const TickmarchServeOptions* options);
/* Its clients go on. */
TICKMARCH_MATCH_API void tickmarch_local_server_close(TickmarchLocalServer* server);

#ifdef __cplusplus
}
#endif

#endif
