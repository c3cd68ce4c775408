// The module of the text family.
#include "kernels/text/inverse_bwt.cuh"
#include "kernels/text/string_keys.cuh"
#include "kernels/text/string_ties.cuh"
#include "kernels/text/suffixes.cuh"

const void *pp_string_kernel(pp_string_step step)
{
    using namespace pp::strings;
    void (*const kernels[PP_STRING_STEPS])(pp_string_arguments) = {sort_sample, make_keys,
                                                                   find_ties, sort_chunks, merge};
    return pp::address_of(kernels[step]);
}

const void *pp_suffix_kernel(pp_suffix_step step)
{
    using namespace pp::suffixes;
    void (*const kernels[PP_SUFFIX_STEPS])(pp_suffix_arguments) = {list_all, reduce_parts, regroup,
                                                                   list_kept, transform};
    return pp::address_of(kernels[step]);
}

const void *pp_inverse_kernel(pp_inverse_step step)
{
    using namespace pp::inverse_bwt;
    void (*const kernels[PP_INVERSE_STEPS])(pp_inverse_arguments) = {
        visit_nodes<PP_INVERSE_MAKE_KEYS>, visit_nodes<PP_INVERSE_LINK>,
        visit_nodes<PP_INVERSE_WRITE>};
    return pp::address_of(kernels[step]);
}
