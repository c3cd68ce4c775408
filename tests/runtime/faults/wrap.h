/* Functions that the linker's --wrap puts in the place of others. local.mk lists their names. */
#ifndef TESTS_WRAP_H
#define TESTS_WRAP_H

/* Begins the definition, in which __real_NAME is the original. */
#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    __attribute__((used)) type __wrap_##name(__VA_ARGS__)

#endif
