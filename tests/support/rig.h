/* The test rig: all that a family's cases need besides its reference. See doc/testing.md. */
#ifndef TESTS_RIG_H
#define TESTS_RIG_H

#include "tests/support/array.h"
#include "tests/support/huge.h"
#include "tests/support/inputs.h"
#include "tests/support/plan.h"
#include "tests/support/random.h"
#include "tests/support/refusal.h"

#endif
