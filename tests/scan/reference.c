/* The scan, for the operators that are exact. */
#include "tests/scan/reference.h"

void reference_scan(const struct type *type, parprim_op op, unsigned flags, void *out,
                    const void *in, size_t count)
{
    if (op_rounds(type, op)) {
        reference_float_scan(type, op, flags, out, in, count, NULL);
        return;
    }
    uint64_t before = reference_identity(type, op);
    for (size_t step = 0; step < count; step++) {
        const size_t i = flags & PARPRIM_BACKWARD ? count - 1 - step : step;
        const uint64_t after = reference_combine(type, op, before, get_item(in, type->bytes, i));
        set_item(out, type->bytes, i, flags & PARPRIM_EXCLUSIVE ? before : after);
        before = after;
    }
}
