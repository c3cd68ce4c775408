/* Checks on keys and their values, for the entry points of the sort family. */
#include "lib/sort/pairs.h"

parprim_status pp_check_pair_types(const parprim_plan *plan, parprim_type key, size_t value_bytes,
                                   size_t max_length)
{
    PP_TRY(pp_check_type("key", key));
    PP_TRY(pp_check_width("value_bytes", value_bytes, plan->max_count));
    if (!(plan->flags & PARPRIM_INDICES))
        return PARPRIM_OK;
    if (value_bytes != sizeof(uint32_t) && value_bytes != sizeof(uint64_t))
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "value_bytes is %zu; PARPRIM_INDICES needs 4 or 8",
                       value_bytes);
    if (value_bytes < pp_position_bytes(max_length))
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "value_bytes is 4, but the positions of %zu keys need 8", max_length);
    return PARPRIM_OK;
}

parprim_status pp_check_bit_range(parprim_type key, unsigned begin_bit, unsigned end_bit)
{
    if (end_bit > 8 * pp_types[key].bytes)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "end_bit %u is above the %u bits of %s", end_bit,
                       8 * pp_types[key].bytes, pp_types[key].name);
    if (begin_bit >= end_bit)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "begin_bit %u is not below end_bit %u", begin_bit,
                       end_bit);
    return PARPRIM_OK;
}

void pp_list_pair_arrays(struct pp_array *arrays, const parprim_plan *plan, parprim_type key,
                         size_t value_bytes, const struct pp_pairs *pairs)
{
    const size_t key_bytes = pp_types[key].bytes;
    const bool indices = plan->flags & PARPRIM_INDICES;
    arrays[PP_KEYS_OUT] = (struct pp_array){"keys_out", pairs->keys_out, pairs->out_count,
                                            key_bytes,  .written = true, .optional = indices};
    arrays[PP_VALUES_OUT] = (struct pp_array){"values_out", pairs->values_out, pairs->out_count,
                                              value_bytes,  indices ? 0 : 1,   .written = true};
    arrays[PP_KEYS_IN] =
        (struct pp_array){"keys_in", pairs->keys_in, pairs->in_count, key_bytes, .written = false};
    arrays[PP_VALUES_IN] = (struct pp_array){
        "values_in", pairs->values_in, indices ? 0 : pairs->in_count, value_bytes, .alignment = 1};
    if (pairs->may_be_in_place) {
        arrays[PP_KEYS_OUT].alias = &arrays[PP_KEYS_IN];
        arrays[PP_VALUES_OUT].alias = &arrays[PP_VALUES_IN];
    }
}
