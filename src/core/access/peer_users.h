/*
 * Counts the users of each peer's pointer. The counts are kept here and not in the peer, because
 * its field must stay a bare pointer, and what that points to may be gone when a user arrives.
 */
#ifndef PJ_CORE_ACCESS_PEER_USERS_H
#define PJ_CORE_ACCESS_PEER_USERS_H

#include <prejni/peers.h>

/* A close that waits for the users to leave. Objects that share a pointer each have one. */
typedef struct pj_close {
    prejni_peer_destructor *destroy;
    struct pj_close *next;
} pj_close;

/*
 * False if memory ran out. If a pj_close_when_unused misses this user, the user sees all that was
 * written before that call.
 */
bool pj_add_peer_user(void *pointer);

/* False if there is no user. The last one gets the waiting closes in `due`, oldest first. */
bool pj_remove_peer_user(void *pointer, pj_close **due);

/* Keeps `closing` for the last user and gives NULL; if there is no user, gives it back. */
pj_close *pj_close_when_unused(void *pointer, pj_close *closing);

#endif
