/* The CSR product against a serial loop. */
#include "tests/linear/linear.h"

enum { TILE = 2016, X_COUNT = 1009, MARGIN = 37 };
enum { Y, ENTRIES, OFFSETS, COLUMNS, X, ARRAYS };
enum shape { EVEN, MOSTLY_EMPTY, GIANT, POWER_LAW };

static const parprim_type offered[] = {PARPRIM_F32, PARPRIM_F64, PARPRIM_I32,
                                       PARPRIM_U64, PARPRIM_U32, PARPRIM_I64};

struct matrix {
    size_t room; /* for entries, and for rows */
    const struct type *type;
    unsigned flags;
    size_t count, rows;
    uint64_t random;
    void *host[ARRAYS];
    struct array device[ARRAYS];
    const char *fault; /* what the product must report, or NULL */
};

static struct matrix matrix_create(size_t room)
{
    struct matrix matrix = {.room = room};
    for (size_t i = 0; i < ARRAYS; i++) {
        const size_t bytes = 8 * (i == X ? X_COUNT : room + 1);
        matrix.host[i] = case_alloc(bytes);
    }
    return matrix;
}

static size_t item_bytes(const struct matrix *matrix, size_t array)
{
    if (array == OFFSETS || array == COLUMNS)
        return index_bytes(matrix->flags);
    return matrix->type->bytes;
}

static size_t items_in(const struct matrix *matrix, size_t array)
{
    const size_t counts[] = {matrix->rows, matrix->count, matrix->rows + 1, matrix->count, X_COUNT};
    return counts[array];
}

static uint64_t get(const struct matrix *matrix, size_t array, size_t index)
{
    return get_item(matrix->host[array], item_bytes(matrix, array), index);
}

static void set(struct matrix *matrix, size_t array, size_t index, uint64_t bits)
{
    set_item(matrix->host[array], item_bytes(matrix, array), index, bits);
}

static size_t row_length(struct matrix *matrix, enum shape shape, size_t length, size_t row)
{
    switch (shape) {
    case MOSTLY_EMPTY:
        return row % (3 * TILE) == TILE || row % 5000 == 77 ? length : 0;
    case GIANT:
        return row == matrix->rows / 2 ? length : row % 3;
    case POWER_LAW:
        return length / (1 + random_below(&matrix->random, length)) - 1;
    default:
        return length;
    }
}

/* The 24 variants are the types and flags. Some leave entries before and after the rows. */
static void make(struct matrix *matrix, unsigned variant, enum shape shape, size_t rows,
                 size_t length)
{
    const struct type *type = &types[offered[variant % LENGTH(offered)]];
    const size_t margin = variant % 5 == 1 ? MARGIN : 0;
    tap_label("%s, variant %u, shape %d, %zu rows, length %zu", type->name, variant, shape, rows,
              length);
    matrix->type = type;
    matrix->flags =
        (variant / 6 & 1 ? PARPRIM_ACCUMULATE : 0) | (variant / 12 & 1 ? PARPRIM_INDEX_64 : 0);
    matrix->rows = rows;
    matrix->random = variant + 1000 * length;

    size_t end = margin;
    set(matrix, OFFSETS, 0, end);
    for (size_t row = 0; row < rows; row++) {
        const size_t wanted = row_length(matrix, shape, length, row);
        end += end + wanted + margin <= matrix->room ? wanted : 0;
        set(matrix, OFFSETS, row + 1, end);
    }
    matrix->count = end + margin;
    for (size_t i = 0; i < matrix->count; i++)
        set(matrix, COLUMNS, i, random_below(&matrix->random, X_COUNT));
    static const size_t numbers[] = {Y, ENTRIES, X};
    for (const size_t *array = numbers; array < numbers + LENGTH(numbers); array++)
        for (size_t i = items_in(matrix, *array); i-- > 0;)
            set(matrix, *array, i,
                is_float(type) ? float_bits(type, random_signed(&matrix->random))
                               : random_next(&matrix->random));
    if (margin) {
        set(matrix, COLUMNS, margin - 1, UINT64_MAX);
        set(matrix, COLUMNS, end, X_COUNT);
    }
    if (is_float(type) && margin) {
        set(matrix, ENTRIES, margin - 1, type->infinity);
        set(matrix, ENTRIES, end, type->infinity);
    }
}

/* Returns y, having checked the guards and the inputs. */
static const void *multiply(struct matrix *matrix)
{
    void *on[ARRAYS];
    for (size_t i = 0; i < ARRAYS; i++)
        on[i] = array_put(&matrix->device[i], matrix->host[i],
                          items_in(matrix, i) * item_bytes(matrix, i),
                          random_below(&matrix->random, 4) * item_bytes(matrix, i));
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_csr_multiply, matrix->type->id,
         matrix->count + random_below(&matrix->random, 2) * TILE, matrix->rows,
         matrix->flags | PARPRIM_EXTERNAL_WORKSPACE);
    CHECK(lend_workspace(plan, matrix->random)->bytes <= matrix->room / 32 + KIB);
    const parprim_status status =
        parprim_csr_multiply(plan, on[Y], on[ENTRIES], on[OFFSETS], on[COLUMNS], on[X],
                             matrix->count, matrix->rows, X_COUNT, case_stream());
    if (matrix->fault)
        check_data_fault(case_backend(), status, "parprim_csr_multiply", matrix->fault, __FILE__,
                         __LINE__);
    else
        MUST(status);
    drop_plan(&plan);
    for (size_t i = ENTRIES; i < ARRAYS; i++)
        EXPECT_UNTOUCHED(&matrix->device[i], matrix->host[i]);
    return FETCH(&matrix->device[Y]);
}

static bool is_right(const struct matrix *matrix, const void *y, size_t row)
{
    const struct type *type = matrix->type;
    const bool accumulates = matrix->flags & PARPRIM_ACCUMULATE;
    const size_t end = get(matrix, OFFSETS, row + 1);
    if (!is_float(type)) {
        uint64_t sum = accumulates ? get(matrix, Y, row) : 0;
        for (size_t i = get(matrix, OFFSETS, row); i < end; i++)
            sum += get(matrix, ENTRIES, i) * get(matrix, X, get(matrix, COLUMNS, i));
        return (sum & type->ones) == get_item(y, type->bytes, row);
    }
    long double sum = accumulates ? float_at(type, matrix->host[Y], row) : 0;
    long double scale = fabsl(sum);
    for (size_t i = get(matrix, OFFSETS, row); i < end; i++) {
        const long double term = float_at(type, matrix->host[ENTRIES], i) *
                                 float_at(type, matrix->host[X], get(matrix, COLUMNS, i));
        sum += term;
        scale += fabsl(term);
    }
    return fabsl(float_at(type, y, row) - sum) <= 4 * epsilon_of(type) * scale;
}

static const void *check_rows(struct matrix *matrix, size_t first_row)
{
    const void *y = multiply(matrix);
    for (size_t row = first_row; row < matrix->rows; row++) {
        if (!is_right(matrix, y, row)) {
            tap_fail("row %zu is wrong", row);
            break;
        }
    }
    return y;
}

TEST("a worked example", ON_BOTH)
{
    static const struct example {
        float y[2], entries[3], x[3];
        uint32_t offsets[3], columns[3];
    } example = {{5, 5}, {1, 2, 3}, {1, 10, 100}, {0, 2, 3}, {0, 2, 1}};
    static const float expected[][2] = {{201, 30}, {206, 35}};
    struct array array = {0};
    for (int adds = 0; adds < 2; adds++) {
        struct example *on = array_put(&array, &example, sizeof example, 0);
        parprim_plan *plan = NULL;
        PLAN(&plan, parprim_plan_csr_multiply, PARPRIM_F32, 3, 2, adds ? PARPRIM_ACCUMULATE : 0);
        MUST(parprim_csr_multiply(plan, on->y, on->entries, on->offsets, on->columns, on->x, 3, 2,
                                  3, backend->stream));
        EXPECT_ITEMS(&array, expected[adds], sizeof(float), 2, &example);

        /* With no x every column is wrong, so only y may change. */
        DATA_FAULT(backend,
                   parprim_csr_multiply(plan, on->y, on->entries, on->offsets, on->columns, NULL, 3,
                                        2, 0, backend->stream),
                   "columns[0]");
        const struct example *after = FETCH(&array);
        CHECK(memcmp(after->offsets, example.offsets, sizeof example.offsets) == 0);
        drop_plan(&plan);
    }
}

TEST("rows of one length", ON_BOTH)
{
    static const size_t lengths[] = {0,  1,  2,   3,   7,        31,       32,   63,       64,
                                     65, 96, 129, 500, TILE - 2, TILE - 1, TILE, TILE + 1, 5000};
    const size_t steps = scaled(10, 2) * TILE;
    struct matrix matrix = matrix_create(2 * steps + 5000 * 2);
    unsigned variant = 0;
    for (size_t i = 0; i < LENGTH(lengths); i++) {
        for (size_t more = 0; more < scaled(12, 2); more++) {
            const size_t rows = steps / (lengths[i] + 1) + more % 3;
            make(&matrix, variant, EVEN, rows, lengths[i]);
            check_rows(&matrix, 0);
            variant += 7;
        }
    }
}

TEST("empty, giant and power-law rows", ON_BOTH)
{
    struct matrix matrix = matrix_create(scaled(600, 70) * TILE);
    for (unsigned variant = 0; variant < scaled(24, 2); variant++) {
        make(&matrix, variant, MOSTLY_EMPTY, 8 * TILE, 1 + 300 * variant);
        check_rows(&matrix, 0);
        make(&matrix, variant, POWER_LAW, 3000, 10000);
        check_rows(&matrix, 0);
    }
    /* Up to 64 tiles' sums are one serial fold, and a GPU's block joins 256 tiles. */
    static const size_t giant_tiles[] = {65, 63, 64, 66, 256, 590};
    for (unsigned i = 0; i < scaled(LENGTH(giant_tiles), 1); i++) {
        make(&matrix, 7 * i + 2, GIANT, i % 2 ? 1 : 301, giant_tiles[i] * TILE + 5);
        check_rows(&matrix, 0);
    }
}

TEST("pinned checksums", ON_BOTH)
{
    static const struct {
        unsigned variant;
        enum shape shape;
        size_t rows, length;
        uint64_t checksum;
    } pins[] = {
        {0, POWER_LAW, 3000, 10000, 0x31766bbd9367e02f},
        {19, POWER_LAW, 3000, 10000, 0xb9016d2bdd0cfbcf},
        {6, GIANT, 100, 67 * TILE, 0x77fe3115592f1c6c},
        {1, EVEN, 200, 65, 0x5f81f6f308fff4a0},
    };
    struct matrix matrix = matrix_create(70 * TILE);
    for (size_t i = 0; i < LENGTH(pins); i++) {
        make(&matrix, pins[i].variant, pins[i].shape, pins[i].rows, pins[i].length);
        const void *y = check_rows(&matrix, 0);
        CHECK_EQUAL(add_to_checksum(matrix.rows, matrix.type, y, matrix.rows), pins[i].checksum);
    }
}

TEST("wrong offsets and columns", ON_BOTH)
{
    struct matrix matrix = matrix_create(10 * TILE);
    for (unsigned variant = 0; variant < scaled(48, 6) * 5; variant += 5) {
        make(&matrix, variant, EVEN, 2 * TILE, 4);
        const size_t first = get(&matrix, OFFSETS, 0);
        set(&matrix, COLUMNS, first, X_COUNT);
        set(&matrix, COLUMNS, first + 1, UINT64_MAX);
        set(&matrix, COLUMNS, first + 2, (uint64_t)1 << 31);
        matrix.fault = "columns";
        check_rows(&matrix, 1);

        for (size_t row = 0; row <= matrix.rows; row++) {
            const uint64_t wrong[] = {random_next(&matrix.random), 4 * (matrix.rows - row),
                                      random_below(&matrix.random, matrix.count + 9),
                                      row % 2 * matrix.count};
            set(&matrix, OFFSETS, row, wrong[variant % LENGTH(wrong)]);
        }
        for (size_t i = 0; i < 3; i++)
            set(&matrix, COLUMNS, first + i, 0);
        matrix.fault = "offsets";
        multiply(&matrix);
    }
}

static void check_spoiled(struct matrix *matrix, size_t array, size_t index, uint64_t wrong)
{
    const uint64_t right = get(matrix, array, index);
    set(matrix, array, index, wrong);
    matrix->fault = array == COLUMNS ? "columns" : "offsets";
    multiply(matrix);
    set(matrix, array, index, right);
}

/* Row r ends at step 4 * (r + 1) - 1, so the places are round the ends of tiles and of blocks. */
TEST("one wrong offset or column", ON_BOTH)
{
    enum { ROWS = 3 * TILE / 4 };
    static const size_t places[] = {0,        31,           255,     256, TILE / 4 - 1,
                                    TILE / 4, TILE / 4 + 1, ROWS - 1};
    struct matrix matrix = matrix_create(3 * TILE);
    for (unsigned variant = 0; variant < 24; variant += (unsigned)scaled(5, 15)) {
        make(&matrix, variant, EVEN, ROWS, 3);
        for (size_t i = 0; i < LENGTH(places); i++) {
            const size_t row = places[i];
            check_spoiled(&matrix, OFFSETS, row, 3 * row + 4);
            check_spoiled(&matrix, OFFSETS, row, matrix.count + 1);
            check_spoiled(&matrix, COLUMNS, 3 * row, X_COUNT);
            check_spoiled(&matrix, COLUMNS, 3 * row + 2, UINT64_MAX);
        }
        check_spoiled(&matrix, OFFSETS, ROWS, matrix.count + 1);
        check_spoiled(&matrix, OFFSETS, ROWS, 0);

        /* Offsets that start again give a tile more rows than it has steps. */
        make(&matrix, variant, EVEN, 3 * TILE, 1);
        for (size_t row = 3 * TILE / 2 - 99; row <= matrix.rows; row++)
            set(&matrix, OFFSETS, row, 0);
        multiply(&matrix);
        make(&matrix, variant, EVEN, 3 * TILE, 0);
        check_spoiled(&matrix, OFFSETS, TILE + 600, 1);
    }
}
