/* A breadth-first search of an undirected graph: how many vertices lie at each distance from one?
 *
 * A sort and a run-length encoding turn the edges into lists of neighbours. Each step of the search
 * then expands the frontier into its edges, so a vertex with a million neighbours is shared among
 * the threads like a million with one. The result is the same on the GPU and the CPU.
 *
 *     cc 06-bfs.c $(pkg-config --cflags --libs parprim)
 *
 * What the host touches is in unified or pinned memory. All calls go on one stream. */
#define PROGRAM "bfs"
#include "edge-list.h"

static const char usage[] =
    "Usage: bfs [--weights] FILE [START]\n"
    "Searches an undirected graph from the vertex START (default: the least), and\n"
    "prints how many vertices lie at each distance. FILE, or - for standard input,\n"
    "has an edge on each line: two whole numbers, with blanks, a comma or a semicolon\n"
    "between them. It may have a header, and comments that start with # or %.\n"
    "--weights ignores any further columns.\n";

/* Vertices are numbered in the order of their names. Each edge gives two *arcs*, one either way.
 * Vertex v has degrees[v] of them, from first_arcs[v] on. */
struct graph {
    size_t vertices, arcs;
    uint64_t *names;
    uint32_t *degrees, *first_arcs;
    uint32_t *targets; /* of each arc */
};

static uint32_t *allocate_words(parprim_context *context, size_t count)
{
    return allocate(context, count * sizeof(uint32_t), PARPRIM_MEMORY_DEVICE);
}

static size_t await_count(parprim_context *context, const uint64_t *count)
{
    check(parprim_synchronize(context, NULL));
    return *count;
}

static struct graph build_graph(parprim_context *context, struct edge_list edges)
{
    const size_t arcs = 2 * edges.count;
    uint64_t *from = allocate(context, arcs * sizeof *from, PARPRIM_MEMORY_UNIFIED);
    uint64_t *to = allocate(context, arcs * sizeof *to, PARPRIM_MEMORY_UNIFIED);
    uint64_t *vertices = allocate(context, sizeof *vertices, PARPRIM_MEMORY_PINNED);
    struct graph graph = {0,
                          arcs,
                          allocate(context, arcs * sizeof(uint64_t), PARPRIM_MEMORY_UNIFIED),
                          allocate_words(context, arcs),
                          allocate_words(context, arcs),
                          allocate_words(context, arcs)};
    for (size_t arc = 0; arc < arcs; arc++) {
        from[arc] = edges.ends[arc];
        to[arc] = edges.ends[arc ^ 1];
    }

    parprim_plan *sort, *unique, *scan, *search;
    check(parprim_plan_sort(context, &sort, PARPRIM_U64, sizeof *to, arcs, 0));
    check(parprim_plan_unique(context, &unique, PARPRIM_U64, arcs, 0));
    check(parprim_plan_scan(context, &scan, PARPRIM_U32, PARPRIM_SUM, arcs, PARPRIM_EXCLUSIVE));
    check(parprim_plan_search(context, &search, PARPRIM_U64, arcs, 0));
    check(parprim_sort(sort, from, to, from, to, arcs, NULL));
    check(parprim_unique(unique, graph.names, graph.degrees, vertices, from, arcs, NULL));
    graph.vertices = await_count(context, vertices);
    check(parprim_scan(scan, graph.first_arcs, graph.degrees, graph.vertices, NULL));
    check(parprim_search(search, graph.targets, to, graph.names, arcs, graph.vertices, NULL));

    check(parprim_plan_destroy(search));
    check(parprim_plan_destroy(scan));
    check(parprim_plan_destroy(unique));
    check(parprim_plan_destroy(sort));
    check(parprim_free(context, to));
    check(parprim_free(context, from));
    check(parprim_synchronize(context, NULL));
    return graph;
}

/* The search */

struct search {
    parprim_context *context;
    struct graph graph;
    parprim_plan *gather, *expand, *select;
    parprim_table *visited;
    uint32_t *frontier, *degrees, *first_arcs; /* an item for each vertex of the frontier */
    uint32_t *arcs, *neighbours;               /* and for each of its arcs */
    uint8_t *is_new;
    uint64_t *count; /* pinned */
};

static struct search start_search(parprim_context *context, struct graph graph, uint32_t start)
{
    struct search search = {
        .context = context,
        .graph = graph,
        .frontier = allocate_words(context, graph.vertices),
        .degrees = allocate_words(context, graph.vertices),
        .first_arcs = allocate_words(context, graph.vertices),
        .arcs = allocate_words(context, graph.arcs),
        .neighbours = allocate_words(context, graph.arcs),
        .is_new = allocate(context, graph.arcs, PARPRIM_MEMORY_DEVICE),
        .count = allocate(context, sizeof(uint64_t), PARPRIM_MEMORY_PINNED),
    };
    check(parprim_plan_gather(context, &search.gather, sizeof(uint32_t), graph.arcs, 0));
    check(parprim_plan_expand(context, &search.expand, graph.vertices, 0));
    check(parprim_plan_select(context, &search.select, sizeof(uint32_t), graph.arcs, 0));
    check(parprim_table_create_set(context, &search.visited, PARPRIM_U32, graph.vertices, 0));
    check(parprim_copy(context, search.frontier, &start, sizeof start, NULL));
    check(parprim_table_insert(search.visited, search.frontier, NULL, 1, NULL));
    check(parprim_synchronize(context, NULL));
    return search;
}

/* Lists the neighbours of the frontier's `size` vertices, and returns how many. */
static size_t follow_arcs(const struct search *search, size_t size)
{
    const struct graph *graph = &search->graph;
    check(parprim_gather(search->gather, search->degrees, graph->degrees, search->frontier, size,
                         graph->vertices, NULL));
    check(parprim_gather(search->gather, search->first_arcs, graph->first_arcs, search->frontier,
                         size, graph->vertices, NULL));

    /* With ranks that start at each vertex's first arc, the ranks are the arcs. */
    check(parprim_expand(search->expand, NULL, search->arcs, search->count, search->degrees,
                         search->first_arcs, size, graph->arcs, NULL));
    const size_t arcs = await_count(search->context, search->count);
    check(parprim_gather(search->gather, search->neighbours, graph->targets, search->arcs, arcs,
                         graph->arcs, NULL));
    return arcs;
}

/* Makes those of the neighbours that are new the frontier, each once, and returns how many. */
static size_t visit(const struct search *search, size_t neighbours)
{
    check(parprim_table_insert_absent(search->visited, search->is_new, search->neighbours, NULL,
                                      neighbours, NULL));
    check(parprim_select(search->select, search->frontier, search->count, search->neighbours,
                         search->is_new, neighbours, NULL));
    return await_count(search->context, search->count);
}

static void search_from(parprim_context *context, struct graph graph, uint32_t start)
{
    printf("vertices  %zu\nedges     %zu\nstart     %" PRIu64 "\n", graph.vertices, graph.arcs / 2,
           graph.names[start]);
    puts("\ndistance    vertices  their edges");
    const struct search search = start_search(context, graph, start);
    size_t reached = 0;
    for (size_t distance = 0, size = 1; size > 0; distance++) {
        const size_t arcs = follow_arcs(&search, size);
        printf("%8zu %11zu %12zu\n", distance, size, arcs);
        reached += size;
        size = visit(&search, arcs);
    }
    printf("\nreached   %zu\n", reached);

    check(parprim_table_destroy(search.visited));
    check(parprim_plan_destroy(search.select));
    check(parprim_plan_destroy(search.expand));
    check(parprim_plan_destroy(search.gather));
}

/* The command line */

static _Noreturn void refuse_usage(const char *what, const char *cause)
{
    fprintf(stderr, PROGRAM ": %s%s\nTry '" PROGRAM " --help'.\n", what, cause);
    exit(EXIT_USAGE);
}

int main(int argc, char **argv)
{
    check_usage(argc, argv, 3, usage);
    const char *operands[3] = {NULL};
    bool has_weights = false;
    for (int i = 1, given = 0; i < argc; i++) {
        if (strcmp(argv[i], "--weights") == 0)
            has_weights = true;
        else if (strncmp(argv[i], "--", 2) == 0)
            refuse_usage(argv[i], ": unknown option");
        else
            operands[given++] = argv[i];
    }
    uint64_t name = 0;
    if (!operands[0] || operands[2])
        refuse_usage("", operands[0] ? "too many arguments" : "FILE is missing");
    if (operands[1] && !parse_vertex(operands[1], &name))
        refuse_usage(operands[1], ": START must be a whole number from 0 to 2^64 - 1");

    const struct edge_list edges = read_edge_list(operands[0], has_weights);
    parprim_context *context;
    check(parprim_context_create(&context, PARPRIM_DEVICE_AUTO));
    const struct graph graph = build_graph(context, edges);
    free(edges.ends);

    uint32_t start = 0;
    while (operands[1] && start < graph.vertices && graph.names[start] != name)
        start++;
    if (start < graph.vertices)
        search_from(context, graph, start);
    else
        fprintf(stderr, PROGRAM ": %s: no edge has the vertex %s\n", operands[0], operands[1]);
    check(parprim_context_destroy(context));
    return start < graph.vertices ? finish_output() : EXIT_FAILURE;
}
