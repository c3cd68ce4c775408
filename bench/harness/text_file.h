// The real text that the user names, for rows and cells that made-up input would flatter.
#ifndef BENCH_TEXT_FILE_H
#define BENCH_TEXT_FILE_H

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench
{

constexpr char text_file_variable[] = "PARPRIM_BENCH_TEXT";

// The variable must be set.
inline std::vector<uint8_t> read_text_file()
{
    const char *variable = std::getenv(text_file_variable);
    const std::string path = variable ? variable : "";
    std::ifstream file(path, std::ios::binary);
    std::vector<uint8_t> text(std::istreambuf_iterator<char>(file), {});
    if (text.empty())
        throw std::runtime_error(path + " is empty or cannot be read");
    return text;
}

} // namespace bench

#endif
