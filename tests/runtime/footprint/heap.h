/* Exact counts of the live heap. Linking heap.c puts it between the whole process and malloc. */
#ifndef FOOTPRINT_HEAP_H
#define FOOTPRINT_HEAP_H

/* Call it before any thread starts. */
void heap_start(void);

long heap_bytes(void);

/* Only those that the program or libparprim asked for: the driver's caches come and go. */
long heap_own_blocks(void);

#endif
