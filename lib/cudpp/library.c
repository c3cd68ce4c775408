/* Making and destroying instances and plans. */
#include "lib/cudpp/cache.h"

CUDPPResult cudppCreate(CUDPPHandle *h_library)
{
    REQUIRE(h_library);
    *h_library = CUDPP_INVALID_HANDLE;
    CUDPPHandle *library = malloc(sizeof *library);
    if (!library || !handle_open(library, LIBRARY)) {
        free(library);
        return CUDPP_ERROR_INSUFFICIENT_RESOURCES;
    }
    *h_library = *library;
    return CUDPP_SUCCESS;
}

CUDPPResult cudppDestroy(CUDPPHandle library)
{
    free(handle_close(library, LIBRARY));
    lock_handles();
    const bool was_last = open_handles(LIBRARY) == 0;
    unlock_handles();
    if (was_last)
        cache_empty();
    return CUDPP_SUCCESS;
}

static bool has_both(unsigned options, unsigned one, unsigned other)
{
    return options & one && options & other;
}

static bool is_illegal(const CUDPPConfiguration *config, size_t rows)
{
    return has_both(config->options, CUDPP_OPTION_FORWARD, CUDPP_OPTION_BACKWARD) ||
           has_both(config->options, CUDPP_OPTION_EXCLUSIVE, CUDPP_OPTION_INCLUSIVE) ||
           (config->algorithm == CUDPP_COMPACT && rows > 1) ||
           (config->algorithm == CUDPP_TRIDIAGONAL && config->datatype != CUDPP_FLOAT &&
            config->datatype != CUDPP_DOUBLE);
}

/* The other fields may be uninitialised, and must not tell two plans apart. */
static CUDPPConfiguration used_part(const CUDPPConfiguration *config,
                                    const struct algorithm *algorithm)
{
    CUDPPConfiguration used = {.algorithm = config->algorithm,
                               .options = config->options & algorithm->options};
    if (algorithm->uses_op)
        used.op = config->op;
    if (algorithm->types)
        used.datatype = config->datatype;
    if (config->algorithm == CUDPP_MULTISPLIT)
        used.bucket_mapper = (unsigned)config->bucket_mapper <= CUDPP_CUSTOM_BUCKET_MAPPER
                                 ? config->bucket_mapper
                                 : CUDPP_DEFAULT_BUCKET_MAPPER;
    return used;
}

static CUDPPResult refusal_of(const CUDPPConfiguration *used, const struct algorithm *algorithm)
{
    if (algorithm->types &&
        !(element_of(used->datatype).bytes && algorithm->types >> used->datatype & 1))
        return used->algorithm == CUDPP_SORT_MERGE ? CUDPP_ERROR_INVALID_PLAN
                                                   : CUDPP_ERROR_ILLEGAL_CONFIGURATION;
    REQUIRE((unsigned)used->op < CUDPP_OPERATOR_INVALID);
    return CUDPP_SUCCESS;
}

static CUDPPResult obtain(struct plan **plan, const CUDPPConfiguration *config, size_t n,
                          size_t rows)
{
    const struct algorithm *algorithm = algorithm_of(config->algorithm);
    struct plan wanted = {.config = used_part(config, algorithm)};
    wanted.element = element_of(wanted.config.datatype);
    wanted.refusal = refusal_of(&wanted.config, algorithm);
    if (config->algorithm != CUDPP_TRIDIAGONAL) {
        wanted.max_count = n;
        wanted.max_rows = algorithm->rows == NO_ROWS ? 1 : rows;
    }
    wanted.sorting.value_bytes = wanted.config.options & CUDPP_OPTION_KEYS_ONLY ? 0 : VALUE_BYTES;
    CALL(parprim_auto_device(&wanted.device));
    *plan = cache_take(&wanted);
    return *plan ? CUDPP_SUCCESS : plan_create(plan, &wanted);
}

CUDPPResult cudppPlan(CUDPPHandle library, CUDPPHandle *h_plan, CUDPPConfiguration config, size_t n,
                      size_t rows, size_t pitch)
{
    REQUIRE(h_plan);
    const bool illegal = is_illegal(&config, rows);
    REQUIRE(illegal || algorithm_of(config.algorithm)); /* CUDPP leaves the handle alone here */
    *h_plan = CUDPP_INVALID_HANDLE;
    REQUIRE(!illegal);

    struct plan *plan = NULL;
    TRY(obtain(&plan, &config, n, rows));
    plan->has_library = library != 0;
    plan->pitch = pitch;
    plan->seed = 0;
    if (!handle_open(&plan->handle, PLAN)) {
        plan_destroy(plan);
        return CUDPP_ERROR_INSUFFICIENT_RESOURCES;
    }
    *h_plan = plan->handle;
    return CUDPP_SUCCESS;
}

CUDPPResult cudppDestroyPlan(CUDPPHandle plan)
{
    struct plan *closed = handle_close(plan, PLAN);
    if (!closed)
        return handle_find(plan, MATRIX) ? CUDPP_ERROR_ILLEGAL_CONFIGURATION
                                         : CUDPP_ERROR_INVALID_HANDLE;
    cache_offer(closed);
    return CUDPP_SUCCESS;
}
