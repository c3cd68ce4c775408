/* The main() of every test program that has none. The linker takes it from the archive only then.
 */
#include "tests/support/suite.h"

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
