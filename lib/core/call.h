/* The frame round every entry point: its NVTX range, its device and stream, the faults that it
 * reports, and its name in a failure. */
#ifndef PP_CORE_CALL_H
#define PP_CORE_CALL_H

#include "lib/core/watch.h"

/* The process's generation, above the number of calls that hold the claim. 0 is free. */
typedef _Atomic uint64_t pp_claim_word;

struct pp_call {
    const char *name;
    const parprim_context *entered;
    struct pp_visit visit;
    pp_claim_word *claim;
    struct pp_watch *watch; /* to report from if the call succeeds */
    bool takes_fault;
    pp_u64 note; /* of its own data fault, on the CPU */
};

struct pp_call pp_call_begin(const char *name);

/* Refuses a NULL context, and makes its device current until the call ends. */
parprim_status pp_call_enter(struct pp_call *call, const parprim_context *context);

/* The same, for a call that works on the caller's stream. */
parprim_status pp_call_enter_stream(struct pp_call *call, const parprim_context *context,
                                    void *stream);

/* Refuses a call that would wait for a capturing stream, which would end the capture. */
parprim_status pp_call_check_wait(const struct pp_call *call);

/* On the CPU, refuses the call if another has the claim, unless both share it, and otherwise holds
 * that until it ends. A GPU's calls overlap on the device, where the host cannot see it. */
parprim_status pp_call_claim(struct pp_call *call, const char *name, pp_claim_word *claim,
                             bool shares);

/* Makes the call end by reporting a data fault that the watch has by now, or else its overflow. */
void pp_call_report_from(struct pp_call *call, struct pp_watch *watch);

/* Where the call notes its data faults: on a GPU in the watch, and on the CPU in itself, which then
 * returns them. */
struct pp_fault_sink pp_call_sink(struct pp_call *call, struct pp_watch *watch);

/* Returns `status` if that is a failure, and otherwise any fault that the call reports. */
parprim_status pp_call_end(struct pp_call *call, parprim_status status);

#endif
