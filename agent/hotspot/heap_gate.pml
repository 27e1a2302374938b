/*
 * A model of java_thread.h, heap_gate.c and <prejni/internal/gate.h> for spin; scripts/check/models
 * runs it.
 *
 * Claim: no access, and no store on its way to memory, meets an object that is moving or has moved;
 * no safepoint meets a thread between pj_enter_vm and pj_leave_vm; nobody waits for good, even if
 * a thread stops for good inside a read; and reads are not left blocked.
 *
 * The Java thread has x86's store buffer: its stores reach memory in order, at any later time. One
 * is enough, because threads share nothing that they write. The others' stores need no buffer, as
 * each is followed by a fence. Taken on trust: until VMDeath has returned, the VM announces every
 * move; and waiting in place of a barrier that has failed does all that the barrier does.
 *
 * Each WITHOUT_ switch takes one protection away, and spin must then find an error.
 */
mtype = { STATE, FIELD, UNFENCED, FENCED, CLOSED };

/* The JavaThread, as other processors see it. Only the thread itself disarms its poll. */
bool is_in_vm, is_poll_armed;
chan stores = [3] of { mtype, byte };
/* The kernel's view: the thread is in a restartable sequence that has not been abandoned. */
bool is_in_sequence;

/* heap_gate.c. */
mtype heap_entry = FENCED, vm_entry = FENCED;
byte read_blocks = 1;
bool lock, needs_barrier, may_unfence = true;
/* Only for the claim that reads are not left blocked. */
bool has_stopped;

/* The VM. The object's address is new after each move. */
byte address;
bool is_moving, is_safepoint_pending, is_at_safepoint, is_vm_dead;

#define is_at(place) (!is_moving && place == address)

inline take_lock() { atomic { !lock -> lock = true } }

/* A locked instruction, or an interrupt. */
inline fence() { empty(stores) }

inline barrier() {
    atomic {
#ifndef WITHOUT_BARRIER
        fence();
#endif
#ifndef WITHOUT_RESTARTING
        is_in_sequence = false;
#endif
        skip
    }
}

inline stop_relying_on_collections() {
    has_stopped = true;
#ifndef WITHOUT_FORBIDDING_TO_UNFENCE
    may_unfence = false;
#endif
#ifndef WITHOUT_FENCE_COMING_BACK
    heap_entry = vm_entry;
#endif
#ifndef WITHOUT_BLOCKING_READS_FOR_GOOD
    read_blocks++;
#endif
#ifndef WITHOUT_BARRIER_AT_THE_CHANGE
    if
    :: needs_barrier -> barrier()
    :: else
    fi
#endif
}

inline begin_collection() {
    if
    :: is_vm_dead
    :: else ->
#ifndef WITHOUT_BLOCKING_READS
        read_blocks++;
#endif
        if
        :: needs_barrier && !is_nested ->
            if
            :: barrier()
            /* It fails. */
            :: take_lock(); stop_relying_on_collections(); lock = false; needs_barrier = false
            fi;
#ifndef WITHOUT_WAITING_FOR_THREADS
            !is_in_vm
#endif
        :: else
        fi
    fi
}

inline end_collection() {
#ifndef WITHOUT_BLOCKING_READS
    if
    :: is_vm_dead
    :: else -> read_blocks--
    fi;
#endif
    skip
}

inline move() { is_moving = true; atomic { address++; is_moving = false } }

/* SafepointSynchronize::begin looks until it has seen the thread in native code once. */
inline begin_safepoint() {
    is_safepoint_pending = true;
    is_poll_armed = true;
    !is_in_vm;
    is_at_safepoint = true
}

inline end_safepoint() { atomic { is_at_safepoint = false; is_safepoint_pending = false } }

active proctype vm_thread() {
    bool is_nested;
    byte round;
    for (round : 1 .. 2) {
        begin_safepoint();
        if
        /* A safepoint without a collection. */
        :: true
        /* The guard keeps the `else` in there from seeing the option above. */
        :: true ->
           begin_collection();
           if
           :: true
           :: is_nested = true; begin_collection(); move(); end_collection(); is_nested = false
           fi;
           move();
           end_collection()
        fi;
        end_safepoint()
    }
    atomic { !lock -> assert(has_stopped || read_blocks == (heap_entry == FENCED)) }
}

active proctype unfence() {
    take_lock();
    if
    :: may_unfence ->
#ifndef WITHOUT_BARRIER_BEFORE_UNFENCING
        needs_barrier = true; heap_entry = UNFENCED; read_blocks--
#else
        heap_entry = UNFENCED; read_blocks--; needs_barrier = true
#endif
    :: else
    fi;
    lock = false
}

active proctype agent() {
    /* direct=off, in a later load. */
    if
    :: take_lock(); vm_entry = CLOSED; stop_relying_on_collections(); lock = false
    :: true
    fi;
    /* VMDeath. Its thread cannot return to the VM during a safepoint. */
    take_lock(); stop_relying_on_collections(); lock = false;
    atomic { !is_safepoint_pending -> is_vm_dead = true }
}

/* What the VM's own function does to the thread. The VM keeps its work safe. */
inline call_vm() { atomic { empty(stores) && !is_safepoint_pending -> is_poll_armed = false } }

inline enter_by(way) {
#ifndef WITHOUT_STATE_BEFORE_ENTRY
    stores!STATE, true;
    entry = way;
#else
    entry = way;
    stores!STATE, true;
#endif
    if
    :: entry == UNFENCED
    :: else ->
#ifndef WITHOUT_FENCE
        fence();
#endif
        skip
    fi;
#ifndef WITHOUT_POLL
    atomic { is_inside = (entry != CLOSED && !is_poll_armed); entry = 0 }
#else
    atomic { is_inside = (entry != CLOSED); entry = 0 }
#endif
}

inline write_and_leave(excludes_safepoints) {
    if
    :: is_inside ->
        atomic { is_inside = false; place = address }
        atomic {
            stores!FIELD, place;
            assert(is_at(place) && !(excludes_safepoints && is_at_safepoint));
            place = 0
        }
        stores!STATE, false
    :: else -> stores!STATE, false; call_vm()
    fi
}

/* A read that gives up calls JNI's getter, which leaves the poll alone. */
inline read() {
#ifndef WITHOUT_SEQUENCE_BEFORE_CHECK
    is_in_sequence = true;
    is_inside = (read_blocks == 0);
#else
    is_inside = (read_blocks == 0);
    is_in_sequence = true;
#endif
    place = address;
    if
    :: atomic {
           assert(!is_inside || !is_in_sequence || is_at(place));
           is_in_sequence = false; is_inside = false; place = 0
       }
    :: goto stopped_for_good
    fi
}

active proctype java_thread() {
    mtype entry;
    bool is_inside;
    byte place;
    do
    :: enter_by(heap_entry); write_and_leave(false)
#ifndef WITHOUT_OWN_ENTRY_FOR_THE_VM
    :: enter_by(vm_entry); write_and_leave(true)
#else
    :: enter_by(heap_entry); write_and_leave(true)
#endif
    :: read()
    :: break
    od;
stopped_for_good:
    skip
}

active proctype memory() {
    byte value;
end:
    do
    :: atomic { stores?STATE, value -> is_in_vm = value; value = 0 }
    :: atomic { stores?FIELD, value -> assert(is_at(value)); value = 0 }
    od
}
