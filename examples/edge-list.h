/* Reads a list of edges, a line for each, as text editors, spreadsheets and graph collections write
 * them. What it cannot be sure of ends the program, with a message that names the line. */
#ifndef EDGE_LIST_H
#define EDGE_LIST_H

#include "example.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>

enum { LINE_BYTES = 4096, MOST_EDGES = 2000000000 };

struct edge_list {
    size_t count, room;
    uint64_t *ends; /* two for each edge */
};

struct reader {
    FILE *file;
    const char *name;
    size_t line_number;
    char line[LINE_BYTES + 1];
};

static _Noreturn void refuse_file(const char *name, const char *cause)
{
    fprintf(stderr, PROGRAM ": %s: %s\n", name, cause);
    exit(EXIT_FAILURE);
}

__attribute__((format(printf, 2, 3))) static _Noreturn void refuse_line(const struct reader *reader,
                                                                        const char *format, ...)
{
    va_list arguments;
    fprintf(stderr, PROGRAM ": %s:%zu: ", reader->name, reader->line_number);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

/* A line ends with LF, CR or both. False at the end of the file. */
static bool read_line(struct reader *reader)
{
    size_t length = 0;
    int byte;
    reader->line_number++;
    while ((byte = getc(reader->file)) != EOF && byte != '\n' && byte != '\r') {
        if (byte == '\0')
            refuse_line(reader, "a zero byte, as in UTF-16 or a compressed file; save it as plain "
                                "ASCII or UTF-8 text");
        if (length == LINE_BYTES)
            refuse_line(reader, "the line is longer than %d bytes", LINE_BYTES);
        reader->line[length++] = (char)byte;
    }
    reader->line[length] = '\0';
    if (byte == '\r' && (byte = getc(reader->file)) != '\n')
        ungetc(byte, reader->file);
    if (ferror(reader->file))
        refuse_file(reader->name, strerror(errno));
    return length > 0 || byte != EOF;
}

/* What a spreadsheet puts in place of a number, such as #REF!, is no comment. */
static bool is_cell_error(const char *text)
{
    if (text[0] != '#')
        return false;
    const char *end = text + 1 + strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return strncmp(text, "#N/A", 4) == 0 || (end > text + 3 && (*end == '!' || *end == '?'));
}

/* What is left without a byte-order mark, indentation and a comment. */
static char *line_contents(struct reader *reader)
{
    char *text = reader->line;
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        text += 3;
    text += strspn(text, " \t");
    if (strncmp(text, "%%MatrixMarket", 14) == 0)
        refuse_line(reader, "a Matrix Market file; remove this line, and the one with its sizes");
    if (!is_cell_error(text))
        text[text[0] == '%' ? 0 : strcspn(text, "#")] = '\0';
    return text;
}

/* Cuts the next field off `*text`, and returns it without its blanks and quotes. */
static char *take_field(char **text, const char *separators)
{
    char *field = *text + strspn(*text, " \t");
    const char *closing = field[0] == '"' ? strchr(field + 1, '"') : NULL;
    char *end = field + (closing ? closing - field : 0);
    end += strcspn(end, separators);
    *text = end + (*end != '\0');
    while (end > field && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    if (closing && closing == end - 1)
        field++, end--;
    *end = '\0';
    return field;
}

/* Gives the first two fields, and returns how many there are up to the last that is not empty.
 * Only one kind of separator counts in a line, so that the 1,234 in `1,234;5` stays whole. */
static size_t split_line(char *text, const char *fields[2])
{
    const char *separators = strchr(text, ';')                          ? ";"
                             : strchr(text, ',') && !strchr(text, '\t') ? ","
                                                                        : " \t";
    size_t count = 0;
    fields[0] = fields[1] = "";
    for (size_t i = 0; *text != '\0'; i++) {
        const char *field = take_field(&text, separators);
        if (i < 2)
            fields[i] = field;
        if (*field != '\0')
            count = i + 1;
    }
    return count;
}

/* A column of floats has 7.0 for 7. Other forms may be rounded, or have thousands in them. */
static bool parse_vertex(const char *text, uint64_t *vertex)
{
    char *end;
    errno = 0;
    *vertex = strtoull(text, &end, 10);
    return text[0] >= '0' && text[0] <= '9' && (*end == '\0' || strcmp(end, ".0") == 0) &&
           errno == 0;
}

/* Column names begin with a letter, which no number does. */
static bool is_name(const char *field)
{
    const unsigned char first = (unsigned char)field[0];
    return (first | 0x20U) - 'a' < 26 || first == '_' || first >= 0xC3;
}

static void add_edge(struct edge_list *edges, const struct reader *reader, const char *fields[2])
{
    if (edges->count == MOST_EDGES)
        refuse_line(reader, "more than %d edges", MOST_EDGES);
    if (edges->count == edges->room) {
        edges->room = 2 * edges->room + 1024;
        edges->ends = realloc(edges->ends, 2 * edges->room * sizeof *edges->ends);
        if (!edges->ends)
            refuse_line(reader, "out of memory");
    }
    for (size_t i = 0; i < 2; i++)
        if (!parse_vertex(fields[i], &edges->ends[2 * edges->count + i]))
            refuse_line(reader,
                        "'%.60s' is no vertex; those are plain whole numbers from 0 to 2^64 - 1",
                        fields[i]);
    edges->count++;
}

/* The name - stands for standard input. With `has_weights`, fields after the second are ignored. */
static struct edge_list read_edge_list(const char *name, bool has_weights)
{
    struct reader reader = {strcmp(name, "-") == 0 ? stdin : fopen(name, "rb"), name, 0, ""};
    struct edge_list edges = {0};
    if (!reader.file)
        refuse_file(name, strerror(errno));
    for (bool is_first = true; read_line(&reader);) {
        const char *fields[2];
        const size_t count = split_line(line_contents(&reader), fields);
        if (count == 0)
            continue;
        if (is_first && is_name(fields[0]) && is_name(fields[1]))
            fprintf(stderr, PROGRAM ": %s:%zu: skipped as a header\n", name, reader.line_number);
        else if (count == 1)
            refuse_line(&reader,
                        "'%.60s' is one field, but an edge has two; a comment starts with #",
                        fields[0]);
        else if (count > 2 && !has_weights)
            refuse_line(&reader,
                        "%zu fields, but an edge has two; --weights ignores the later ones", count);
        else
            add_edge(&edges, &reader, fields);
        is_first = false;
    }
    if (edges.count == 0)
        refuse_file(name, "no edges");
    fclose(reader.file);
    return edges;
}

#endif
