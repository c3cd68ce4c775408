// The kernels that sort keys alone.
#include "kernels/common/dispatch.cuh"
#include "kernels/sort/count.cuh"
#include "kernels/sort/divide.cuh"
#include "kernels/sort/finish.cuh"
#include "kernels/sort/move.cuh"
#include "kernels/sort/prepare.cuh"

pp_top_down_kernels pp_top_down_kernels_for(unsigned key_bytes)
{
    using namespace pp;
    using namespace pp::sort;
    return with_width(key_bytes, [](auto key) {
        using Key = decltype(key);
        return pp_top_down_kernels{address_of(prepare_level<Key>), address_of(count_digits<Key>),
                                   address_of(divide_segments), address_of(move_keys<Key>),
                                   address_of(finish_buckets<Key>)};
    });
}
