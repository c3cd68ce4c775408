## Refusals: the status, the message, and untouched outputs.

argument_programs = tests/runtime/refusals tests/arguments/sort_calls tests/arguments/sort_plans
argument_programs += tests/arguments/select
argument_programs += tests/arguments/elementwise tests/runtime/blocks
check_PROGRAMS += $(argument_programs)
TESTS += $(argument_programs)

sort_planner_sources = tests/arguments/planners.c tests/arguments/planners.h

tests_runtime_blocks_LDADD = $(test_libraries)
tests_runtime_refusals_LDADD = $(test_libraries)
tests_arguments_select_LDADD = $(test_libraries)
tests_arguments_elementwise_LDADD = $(test_libraries)
tests_arguments_sort_calls_SOURCES = $(sort_planner_sources) \
	tests/arguments/calls.c tests/arguments/calls.h \
	tests/arguments/sort_calls.c
tests_arguments_sort_calls_LDADD = $(test_libraries)
tests_arguments_sort_plans_SOURCES = tests/arguments/sort_plans.c $(sort_planner_sources)
tests_arguments_sort_plans_LDADD = $(test_libraries)
