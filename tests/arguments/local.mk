## Refusals: the status, the message, and untouched outputs.

argument_programs = tests/runtime/refusals tests/sort/call_refusals tests/sort/plan_refusals
argument_programs += tests/select/refusals
argument_programs += tests/elementwise/refusals tests/runtime/blocks
check_PROGRAMS += $(argument_programs)
TESTS += $(argument_programs)

sort_planner_sources = tests/sort/planners.c tests/sort/planners.h

tests_runtime_blocks_LDADD = $(test_libraries)
tests_runtime_refusals_LDADD = $(test_libraries)
tests_select_refusals_LDADD = $(test_libraries)
tests_elementwise_refusals_LDADD = $(test_libraries)
tests_sort_call_refusals_SOURCES = $(sort_planner_sources) \
	tests/sort/calls.c tests/sort/calls.h \
	tests/sort/call_refusals.c
tests_sort_call_refusals_LDADD = $(test_libraries)
tests_sort_plan_refusals_SOURCES = tests/sort/plan_refusals.c $(sort_planner_sources)
tests_sort_plan_refusals_LDADD = $(test_libraries)
