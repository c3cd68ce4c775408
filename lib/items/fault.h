/* Faults that only the device can see. Whoever meets one stores a note in a word of host memory,
 * which lib/core/watch.c reads without waiting. Correct input never touches the word. */
#ifndef PP_ITEMS_FAULT_H
#define PP_ITEMS_FAULT_H

#include "lib/items/interface.h"

/* lib/core/watch.c has the message of each. Most name the position of the wrong item. */
enum pp_fault {
    PP_FAULT_OVERFLOW = 1,
    PP_FAULT_OFFSET_DESCENDS,
    PP_FAULT_OFFSET_PAST_COUNT,
    PP_FAULT_BUCKET,
    PP_FAULT_COLUMN,
    PP_FAULT_EDGE,
    PP_FAULT_KEYS_A,
    PP_FAULT_KEYS_B,
    PP_FAULT_KEYS_A_OR_B,
    PP_FAULT_LIST,
    PP_FAULT_LOAD,     /* its position is an argument's number */
    PP_FAULT_LOAD_FOR, /* the same, below an i that is small enough to fit beside it */
    PP_FAULT_ID,
    PP_FAULT_SYSTEM,
    PP_FAULT_TRANSFORM,
    PP_FAULT_GROUPS,
    PP_FAULT_OUTPUTS
};

/* A note is one word, so that racing stores cannot tear it. From the lowest bits up it holds the
 * position, the fault, and the serial number of the call. */
enum { PP_NOTE_POSITION_BITS = 40, PP_NOTE_FAULT_BITS = 6, PP_NOTE_SERIAL_BITS = 18 };
enum { PP_NOTE_ARGUMENT_BITS = 5 };

/* Where a call notes its faults. All zeros discards them. */
struct pp_fault_sink {
    pp_u64 *word;
    pp_u64 serial;
};

PP_GENERIC pp_u64 pp_note(struct pp_fault_sink sink, enum pp_fault fault, pp_u64 position)
{
    return (sink.serial << PP_NOTE_FAULT_BITS | fault) << PP_NOTE_POSITION_BITS |
           (position & ((1ULL << PP_NOTE_POSITION_BITS) - 1));
}

/* Any of a call's notes may be the one that stays. On a GPU each is a store across the bus, so a
 * thread that could meet many faults should keep one and note it at its end. */
PP_GENERIC void pp_note_fault(struct pp_fault_sink sink, enum pp_fault fault, pp_u64 position)
{
    const pp_u64 note = pp_note(sink, fault, position);
    if (!sink.word)
        return;
#ifdef __CUDACC__
    *(volatile pp_u64 *)sink.word = note;
#else
    __atomic_store_n(sink.word, note, __ATOMIC_RELAXED);
#endif
}

#endif
