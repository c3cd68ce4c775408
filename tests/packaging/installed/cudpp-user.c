/* A program that uses both installed CUDPP libraries, on the CPU. */
#include <cudpp/cudpp_config.h>
#include <cudpp/cudpp_hash.h>
#include <cudpp_hash.h>

int main(void)
{
    const CUDPPConfiguration scan = {CUDPP_SCAN, CUDPP_ADD, CUDPP_UINT, .options = 0};
    const CUDPPHashTableConfig basic = {CUDPP_BASIC_HASH_TABLE, 3, 2.0F};
    const unsigned keys[] = {1, 2, 3}, queries[] = {3, 4};
    unsigned sums[3], found[2];
    CUDPPHandle library = 0, plan = 0, table = 0;
    return cudppCreate(&library) || cudppPlan(library, &plan, scan, 3, 1, 0) ||
           cudppScan(plan, sums, keys, 3) || cudppHashTable(library, &table, &basic) ||
           cudppHashInsert(table, keys, sums, 3) || cudppHashRetrieve(table, queries, found, 2) ||
           cudppDestroyHashTable(library, table) || cudppDestroyPlan(plan) ||
           cudppDestroy(library) || found[0] != 6 || found[1] != CUDPP_HASH_KEY_NOT_FOUND;
}
