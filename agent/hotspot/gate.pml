/*
 * A model of gate.c and <prejni/internal/gate.h> for spin; scripts/check/models runs it.
 *
 * Claim: no access, and no store on its way to memory, meets an object that is moving or has moved;
 * the collector touches no thread that has ended; nobody waits for good; the gate opens again.
 *
 * Accessors have x86's store buffers: their stores reach memory in order, at any later time. Other
 * stores need none. Those that close are followed by the barrier, and one that opens late only
 * keeps a thread out. Taken on trust: until VMDeath has returned, the VM announces every move;
 * and no buffer holds a store for as long as wait_for_stores waits.
 *
 * Each WITHOUT_ switch takes one protection away, and spin must then find an error.
 */
#define THREADS 2
/* A loop would multiply the states by its own steps. */
#define FOR_EACH_THREAD(step) step(0); step(1)

mtype = { BUSY, FIELD };

/* One thread's words, and its place on the list. */
bool open[THREADS], busy[THREADS], is_listed[THREADS], has_ended[THREADS];
chan stores[THREADS] = [3] of { mtype, byte };

bool lock, is_started, is_closed_for_good;
byte running_collections;

/* The object's address, which is new after each move. */
byte address;
bool is_moving, is_vm_dead;

#define may_open (is_started && running_collections == 0 && !is_closed_for_good)
#define is_at(place) (!is_moving && place == address)

inline take_lock() { atomic { !lock -> lock = true } }

/* A locked instruction empties the store buffer. */
inline take_lock_as(self) { atomic { !lock && empty(stores[self]) -> lock = true } }

inline set_open(each, value) {
    d_step {
        if
        :: is_listed[each] -> assert(!has_ended[each]); open[each] = value
        :: else
        fi
    }
}

inline set_all(value) { set_open(0, value); set_open(1, value) }

/* Of membarrier: each thread's buffer is empty at some moment of the call. */
inline fence(each) { empty(stores[each]) }

inline await_idle(each) { !is_listed[each] || !busy[each] }

inline check_open(each) {
    assert(open[each] || !is_listed[each] || !is_started || is_closed_for_good || is_vm_dead)
}

inline wait_for_accessors() {
    if
    :: may_open ->
        set_all(false);
#ifndef WITHOUT_MEMBARRIER
        FOR_EACH_THREAD(fence);
#endif
        /* Where the barrier fails, wait_for_stores takes its place, and the gate stays closed. */
        if
        :: is_started = false
        :: true
        fi;
#ifndef WITHOUT_WAITING_FOR_BUSY
        FOR_EACH_THREAD(await_idle)
#endif
    :: else
    fi
}

/* Once the VM is dead, it posts no events. */
inline collection_start() {
    if
    :: is_vm_dead
    :: else -> take_lock(); wait_for_accessors(); running_collections++; lock = false
    fi
}

inline collection_finish() {
    if
    :: is_vm_dead
    :: else ->
        take_lock();
#ifndef WITHOUT_COUNTING_DEPTH
        running_collections = (running_collections != 0 -> running_collections - 1 : 0);
#else
        running_collections = 0;
#endif
        set_all(may_open);
        lock = false
    fi
}

inline move() { is_moving = true; atomic { address++; is_moving = false } }

/* A collection with another inside it, then a plain one. */
active proctype collector() {
    collection_start();
    collection_start(); move(); collection_finish();
    move();
    collection_finish();
    collection_start(); move(); collection_finish();
    atomic { !lock; FOR_EACH_THREAD(check_open) }
}

active proctype vm_death() {
#ifndef WITHOUT_CLOSING_AT_DEATH
    take_lock(); wait_for_accessors(); is_closed_for_good = true; lock = false;
#endif
    is_vm_dead = true
}

/* register_barrier, and then pj_gate_block_collections. */
active proctype agent() {
    byte place;
    take_lock();
    is_started = true;
#ifndef WITHOUT_ASKING_AT_START
    set_all(may_open);
#else
    set_all(true);
#endif
    lock = false;

#ifndef WITHOUT_WAITING_TO_BLOCK
    atomic { !lock && (running_collections == 0 || is_closed_for_good) -> lock = true }
#else
    take_lock();
#endif
    if
    :: !is_closed_for_good -> place = address; assert(is_at(place)); place = 0
    :: else
    fi;
    lock = false
}

inline join() {
    if
    :: !has_joined ->
        has_joined = true;
        take_lock_as(self);
        is_listed[self] = true;
#ifndef WITHOUT_ASKING_AT_JOIN
        open[self] = may_open;
#else
        open[self] = true;
#endif
        lock = false
    :: else
    fi
}

/* A thread that is kept out makes the JNI call, which the VM keeps safe. */
inline access() {
#ifndef WITHOUT_BUSY_BEFORE_OPEN
    stores[self]!BUSY, 1;
    is_open = open[self];
#else
    is_open = open[self];
    stores[self]!BUSY, 1;
#endif
    if
    :: is_open ->
        atomic { is_open = false; place = address }
        atomic { stores[self]!FIELD, place; assert(is_at(place)); place = 0 }
        stores[self]!BUSY, 0
    :: else -> stores[self]!BUSY, 0; join()
    fi
}

proctype accessor(byte self) {
    bool has_joined, is_open;
    byte place;
    do
    :: access()
    :: has_joined -> break
    od;

    /* on_thread_end. Another library's destructor may use an accessor after it. */
    take_lock_as(self);
    is_listed[self] = false;
#ifndef WITHOUT_CLOSING_AT_END
    open[self] = false;
#endif
#ifdef WITHOUT_JOINING_ONLY_ONCE
    has_joined = false;
#endif
    lock = false;
    access();
    has_ended[self] = true
}

proctype memory(byte self) {
    byte value;
end:
    do
    :: atomic { stores[self]?BUSY, value -> busy[self] = value; value = 0 }
    :: atomic { stores[self]?FIELD, value -> assert(is_at(value)); value = 0 }
    od
}

inline start_thread(each) { run memory(each); run accessor(each) }

init { atomic { FOR_EACH_THREAD(start_thread) } }
