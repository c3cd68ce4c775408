// The module of move-to-front and Huffman coding.
#include "kernels/coding/huffman.cuh"
#include "kernels/coding/move_to_front.cuh"

const void *pp_mtf_kernel(pp_mtf_step step)
{
    using namespace pp::mtf;
    void (*const kernels[PP_MTF_STEPS])(pp_mtf_arguments) = {find_last, carry, encode};
    return pp::address_of(kernels[step]);
}

const void *pp_huffman_kernel(pp_huffman_step step)
{
    using namespace pp::huffman;
    void (*const kernels[PP_HUFFMAN_STEPS])(pp_huffman_arguments) = {make_codes, measure, pack};
    return pp::address_of(kernels[step]);
}
