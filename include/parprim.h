/* parprim: parallel primitives for NVIDIA GPUs, with the same interface on the CPU.
 *
 * Create a context, make a plan or table in it, run that any number of times, destroy both.
 * Each header below is the reference for its part. Link with `pkg-config --libs parprim`. */
#ifndef PARPRIM_H
#define PARPRIM_H

#include <parprim/base.h>
#include <parprim/coding.h>
#include <parprim/context.h>
#include <parprim/elementwise.h>
#include <parprim/group.h>
#include <parprim/histogram.h>
#include <parprim/linear.h>
#include <parprim/list.h>
#include <parprim/map.h>
#include <parprim/memory.h>
#include <parprim/plan.h>
#include <parprim/random.h>
#include <parprim/reduce.h>
#include <parprim/scan.h>
#include <parprim/select.h>
#include <parprim/sort.h>
#include <parprim/stream.h>
#include <parprim/system.h>
#include <parprim/table.h>
#include <parprim/text.h>

#endif
