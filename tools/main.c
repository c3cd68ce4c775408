/* The `parprim` command: its arguments and exit status. */
#include "tools/info.h"

#include <parprim.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static const char usage[] =
    "Usage: parprim info\n"
    "       parprim --help | --version\n"
    "\n"
    "info says what this library was built for, which driver and GPUs it sees, whether\n"
    "each GPU has machine code, what starting each device costs, and how to mend what\n"
    "does not work. It runs a small scan on every device.\n"
    "\n"
    "Exit status: 0 if every visible device works, even if that is the CPU alone;\n"
    "1 if one does not; 2 for wrong arguments.\n";

static bool is_help(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static int run(int argc, char **argv)
{
    if (argc < 2) {
        (void)fputs(usage, stderr);
        return EXIT_USAGE;
    }
    const bool info = strcmp(argv[1], "info") == 0;
    const bool version = strcmp(argv[1], "--version") == 0;
    if (is_help(argv[1]) || (info && argc == 3 && is_help(argv[2]))) {
        (void)fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    if (argc > 2 || !(info || version)) {
        (void)fprintf(stderr, "parprim: unexpected argument '%s'; see parprim --help\n",
                      argv[info || version ? 2 : 1]);
        return EXIT_USAGE;
    }
    printf("parprim %s\n", parprim_version());
    return version || print_info() ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    /* Lines appear as they are known, since a driver can take minutes or hang. */
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    const int status = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        (void)fputs("parprim: cannot write to standard output\n", stderr);
        return EXIT_FAILURE;
    }
    return status;
}
