/*
 * A model of ring.c for spin; scripts/check/models runs it.
 *
 * Claim: every record comes out once and whole, and after each record whose put had returned when
 * its own began; nobody touches a freed segment; no spare is lost or still in use; the consumer
 * never sleeps on a record, and ends after the close; the chain keeps to its limit; the exit counts
 * every put that succeeds.
 *
 * Memory is sequentially consistent here; ThreadSanitizer checks ring.c's acquires and releases.
 * The chain grows twice: from spares, or by new segments, one of which is used again or freed.
 * The limit and the exit are met in runs of their own, with fewer records.
 *
 * Each WITHOUT_ switch takes one protection away, and spin must then find an error.
 */
#define PRODUCERS 2
#define RECORDS 5
#define CELLS 2
#define ALL ((1 << records) - 1)

/* The tail word. */
#define ASLEEP 1
#define CLOSED 2
#define POSITION 4

/* A record is its number from 1, in both its token and its word. */
typedef segment {
    byte token[CELLS], word[CELLS], next;
    bool is_freed
}

/* Pointers are indexes from 1, and 0 is NULL. */
#define SEGMENTS (RECORDS / CELLS + 3)
segment segments[SEGMENTS];
#define at(pointer) segments[pointer - 1]
byte made, most_spares, records = RECORDS, most_segments = SEGMENTS;

byte tail, last = 1, limit = CELLS, spares, spare_count, chain_length = 1, wake;
bool lock, will_exit, refusing;

/* For the claim, a bit for each record. */
byte returned, delivered, before[RECORDS];
/* The position that the exit has read, if it has. */
byte counted = RECORDS;
#define bit_of(record) (1 << (record - 1))

/* Or else new_segment. */
inline pop_spare() {
    held = spares;
    do
    :: d_step { held == 0 -> made++; held = made }
       break
    :: d_step { held != 0 -> assert(!at(held).is_freed); below = at(held).next }
       atomic {
           if
           :: spares == held -> spares = below; below = 0
           :: else -> held = spares; below = 0; goto again
           fi
       }
       spare_count--;
#ifndef WITHOUT_UNLINKING_A_SPARE
       at(held).next = 0;
#endif
       break;
again: skip
    od
}

inline extend() {
#ifndef WITHOUT_LOCKING_TO_EXTEND
    atomic { !lock -> lock = true }
#endif
    if
#ifndef WITHOUT_LOOKING_AGAIN_UNDER_THE_LOCK
    :: limit > seen / POSITION
#endif
#ifndef WITHOUT_LIMITING_THE_CHAIN
    :: atomic { limit <= seen / POSITION && chain_length >= most_segments -> is_full = true }
#endif
    :: else ->
        pop_spare();
        atomic { chain_length++; assert(chain_length <= most_segments) }
        atomic { assert(!at(last).is_freed); at(last).next = held }
#ifndef WITHOUT_MOVING_THE_LIMIT_LAST
        d_step { last = held; held = 0 }
        limit = seen / POSITION + CELLS
#else
        limit = seen / POSITION + CELLS;
        d_step { last = held; held = 0 }
#endif
    fi;
    lock = false
}

#define write(part) \
    atomic { assert(!at(held).is_freed); at(held).part[seen / POSITION % CELLS] = record }

/* A record that is refused after its claim still goes through, as PJ_RING_NO_TOKEN does. */
inline put() {
#ifdef WITHOUT_REFUSING_AFTER_THE_CLAIM
    is_accepted = !refusing;
#endif
    do
    :: seen = tail;
       if
       :: seen / POSITION >= limit ->
           extend();
           if
           :: atomic { is_full -> delivered = delivered | bit_of(record); seen = 0; goto put_ends }
           :: else
           fi
       :: else
       fi;
#ifndef WITHOUT_READING_LAST_BEFORE_THE_CLAIM
       held = last;
#endif
       atomic {
           if
           :: tail == seen -> tail = (seen + POSITION) & ~ASLEEP; break
           :: else -> seen = 0; held = 0
           fi
       }
    od;
#ifdef WITHOUT_READING_LAST_BEFORE_THE_CLAIM
    held = last;
#endif
#ifndef WITHOUT_REFUSING_AFTER_THE_CLAIM
    is_accepted = !refusing;
#endif
#ifndef WITHOUT_WRITING_THE_TOKEN_LAST
    write(word);
    write(token);
#else
    write(token);
    write(word);
#endif
put_ends:
    skip
}

active [PRODUCERS] proctype producer() {
    byte record = _pid + 1, seen, held, below;
    bool is_full, is_accepted;
    made != 0;
    do
    :: atomic { record <= records -> before[record - 1] = returned }
       put();
       d_step {
           assert(is_full || !is_accepted || seen / POSITION < counted);
           is_full = false;
           is_accepted = false;
#ifndef WITHOUT_WAKING_TO_PUT
           wake = wake + (seen & ASLEEP);
#endif
           returned = returned | bit_of(record);
           record = record + PRODUCERS;
           seen = 0;
           held = 0
       }
    :: else -> break
    od
}

/* ExitHook.closeQueues. */
active proctype exiter() {
end:
    atomic { will_exit -> refusing = true }
    counted = tail / POSITION
}

/* A close that comes at once would hide a lost wake-up, so it may also wait for every record. */
active proctype closer() {
    bool was_asleep;
    made != 0 && returned == ALL;
    if
    :: true -> delivered == ALL
    :: true
    fi;
    /* A failed exchange only reads the word again, so the loop is one step. */
    d_step { was_asleep = tail & ASLEEP; tail = (tail | CLOSED) & ~ASLEEP }
#ifndef WITHOUT_WAKING_TO_CLOSE
    wake = wake + was_asleep
#endif
}

inline leave_first() {
    if
    :: atomic { at(first).next != 0 -> used = first; first = at(used).next; taken = 0 }
       chain_length--;
       if
       :: spare_count < most_spares ->
           spare_count++;
           top = spares;
           do
           :: at(used).next = top;
              atomic {
                  if
#ifndef WITHOUT_EXCHANGING_TO_PUSH
                  :: spares != top -> top = spares
#endif
                  :: else -> spares = used; top = 0; used = 0; break
                  fi
              }
           od
       :: else -> atomic { at(used).is_freed = true; used = 0 }
       fi
    :: else
    fi
}

/* One cell at a time: where a batch ends, the producers cannot see. */
active proctype consumer() {
    byte first = 1, taken, head, record, seen, used, top;
    atomic {
        if
        :: made = 1; most_spares = 1
        :: made = 3; most_spares = 2; spare_count = 2; spares = 2; at(2).next = 3
        :: made = 1; records = 3; most_segments = 1; will_exit = true
        fi
    }
take:
    atomic { seen = 0; assert(!at(first).is_freed) }
    if
    :: taken == CELLS -> leave_first()
    :: else
    fi;
    if
    :: atomic { taken < CELLS && at(first).token[taken] != 0 -> record = at(first).token[taken] }
       d_step {
           assert(at(first).word[taken] == record);
           assert(!(delivered & bit_of(record)) && !(before[record - 1] & ~delivered));
           delivered = delivered | bit_of(record);
#ifndef WITHOUT_CLEARING_THE_TOKEN
           at(first).token[taken] = 0;
           at(first).word[taken] = 0;
#endif
           before[record - 1] = 0;
           record = 0;
           taken++;
           head++
       }
       goto take
    :: else
    fi;

    seen = tail;
#define is_drained (seen / POSITION == head)
    if
#ifndef WITHOUT_DRAINING_BEFORE_THE_END
    :: is_drained && (seen & CLOSED) -> goto closed
#else
    :: seen & CLOSED -> goto closed
#endif
    :: else ->
        if
        /* It looks again. How often does not matter. */
        :: true
        /* It yields until the claimed cell is whole. As a wait, spin can see that it ends. */
        :: !is_drained -> (taken == CELLS -> at(first).next : at(first).token[taken]) != 0
        :: is_drained ->
            if
#ifndef WITHOUT_EXCHANGING_TO_SLEEP
            :: atomic { tail == seen -> tail = tail | ASLEEP }
#else
            :: tail = tail | ASLEEP
#endif
               atomic { wake > 0 -> wake-- }
            :: else
            fi
        fi
    fi;
    goto take;
closed:
    atomic {
        assert(delivered == ALL && wake == 0);
        do
        :: spares != 0 ->
            assert(spares != first && spare_count > 0 && !at(spares).is_freed);
            spare_count--;
            spares = at(spares).next
        :: else -> break
        od;
        assert(spare_count == 0)
    }
}
