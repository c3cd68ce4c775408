/* What keeps a table's own entries from slowing it or any other: each table hashes differently, and
 * lists its entries so that every part of the list is spread evenly over its slots. In the order of
 * the slots, a caller who erased the first entries and added new keys would empty one end and jam
 * the other. */
#ifndef PP_TABLE_SPREAD_H
#define PP_TABLE_SPREAD_H

#include <stddef.h>
#include <stdint.h>

/* What a new table XORs into its keys. */
uint64_t pp_next_salt(uint64_t seed);

/* A stride that visits all of `count` places, and whose every run of visits is spread evenly. */
size_t pp_even_stride(size_t count);

#endif
