// Key distributions for the CPU's sort, made on the host.
#include "bench/sort/host_keys.h"

#include "bench/harness/machine.h"
#include "bench/harness/text_file.h"
#include "bench/harness/texts.h"

#include <cmath>
#include <cstring>

namespace bench::cpu
{

uint64_t Draw::bits(unsigned stream) const
{
    return scrambled<uint64_t>(seed << 40 | index << 3 | stream);
}

double Draw::unit() const
{
    return std::ldexp(static_cast<double>(bits() >> 11 | 1), -53);
}

// By the Box-Muller transform.
double Draw::normal() const
{
    const double turn = std::ldexp(static_cast<double>(bits(1) >> 11), -53);
    return std::sqrt(-2 * std::log(unit())) * std::cos(2 * M_PI * turn);
}

Draw Draw::at(size_t other_index) const
{
    return {other_index, count, width, is_float, seed};
}

namespace
{

// A float's bits, also for integer keys. 16 bits are a BF16.
uint64_t float_bits(const Draw &draw, double number)
{
    const auto single = static_cast<float>(number);
    uint64_t wide = 0;
    uint32_t narrow = 0;
    std::memcpy(&wide, &number, sizeof wide);
    std::memcpy(&narrow, &single, sizeof narrow);
    return draw.width == 64 ? wide : narrow >> (32 - draw.width);
}

// The whole number, as the key's type holds it.
uint64_t whole(const Draw &draw, double number)
{
    return draw.is_float ? float_bits(draw, std::floor(number)) : static_cast<uint64_t>(number);
}

// A random place within `spread` places from `index` on, where `count` places span half the range.
uint64_t near_place(const Draw &draw, size_t index, double spread)
{
    const double fraction = (static_cast<double>(index) + spread * draw.unit()) /
                            (static_cast<double>(draw.count) + spread);
    return whole(draw, std::ldexp(fraction, static_cast<int>(draw.width) - 1));
}

uint64_t zipf(const Draw &draw)
{
    return draw.at(static_cast<size_t>(std::pow(draw.count, draw.unit()))).bits(1);
}

// Of 3-D points in 64 normal clusters.
uint64_t morton(const Draw &draw)
{
    const size_t axis_bits = draw.width / 3;
    uint64_t code = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        const double centre = 0.14 + 0.72 * draw.at(draw.bits(2) % 64 * 3 + axis).unit();
        const double place = centre + 0.02 * draw.at(draw.index * 3 + axis).normal();
        const auto cell = static_cast<uint64_t>(std::ldexp(place, static_cast<int>(axis_bits)));
        for (size_t bit = 0; bit < axis_bits; bit++)
            code |= (cell >> bit & 1) << (3 * bit + axis);
    }
    return code;
}

// Prices in cents, which floats hold in whole units.
uint64_t price(const Draw &draw)
{
    const double cents = std::ceil(std::exp(7 + 1.5 * draw.normal()));
    return draw.is_float ? float_bits(draw, cents / 100) : static_cast<uint64_t>(cents);
}

uint64_t packed_fields(const Draw &draw)
{
    const uint64_t values = draw.width == 16 ? 100 : 1000;
    return draw.bits() % values << draw.width / 2 |
           draw.bits(1) % (draw.width == 64 ? values * values : values);
}

// The bytes from each place of a text on, the first highest. A short text repeats.
uint64_t text_window(const Draw &draw)
{
    static const Text text =
        std::getenv(text_file_variable) ? read_text_file() : make_phrases(size_t{1} << 20);
    size_t at = (draw.seed * draw.count + draw.index) % text.size();
    uint64_t window = 0;
    for (unsigned bit = 0; bit < draw.width; bit += 8, at = at + 1 < text.size() ? at + 1 : 0)
        window = window << 8 | text[at];
    return window;
}

} // namespace

const std::vector<Distribution> &distributions()
{
    using Key = const Draw &;
    static const std::vector<Distribution> all = {
        {"uniform", [](Key key) { return key.bits(); }},
        {"normal", [](Key key) { return float_bits(key, key.normal()); }},
        {"unit", [](Key key) { return float_bits(key, key.unit()); }},
        {"and2", [](Key key) { return key.bits() & key.bits(1); }},
        {"and4", [](Key key) { return key.bits() & key.bits(1) & key.bits(2) & key.bits(3); }},
        {"zipf", zipf},
        {"distinct16", [](Key key) { return key.at(key.bits() % 16).bits(1); }},
        {"equal", [](Key key) { return key.at(0).bits(); }},
        {"sorted", [](Key key) { return near_place(key, key.index, 1); }},
        {"reversed", [](Key key) { return near_place(key, key.count - 1 - key.index, 1); }},
        {"morton", morton},
        {"half-width", [](Key key) { return key.bits() >> (64 - key.width / 2); }},
        {"log-normal", [](Key key) { return float_bits(key, std::exp(2 * key.normal())); }},
        {"prices", price},
        {"half-one-key", [](Key key) { return key.at(key.bits(1) % 2 * key.index).bits(); }},
        {"log-uniform", [](Key key) { return whole(key, std::exp2(key.width * key.unit())); }},
        {"jitter", [](Key key) { return near_place(key, key.index, 100); }},
        {"packed", packed_fields},
        {"text", text_window},
    };
    return all;
}

} // namespace bench::cpu
