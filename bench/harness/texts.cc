// Reads and makes the benchmark's texts, on the host.
#include "bench/harness/texts.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <string>

namespace bench
{
namespace
{

using Random = std::mt19937_64;

std::string letters(Random &random, size_t count)
{
    std::string word(count, 0);
    std::generate(word.begin(), word.end(), [&] { return static_cast<char>('a' + random() % 26); });
    return word;
}

// Words of `least` to `most` letters.
std::vector<std::string> make_words(Random &random, size_t count, size_t least, size_t most)
{
    std::vector<std::string> words(count);
    for (std::string &word : words)
        word = letters(random, least + random() % (most - least + 1));
    return words;
}

const std::string &by_zipf(Random &random, const std::vector<std::string> &words)
{
    const double exponent = std::ldexp(static_cast<double>(random() >> 11), -53);
    return words[static_cast<size_t>(std::pow(words.size(), exponent)) - 1];
}

template <class Line>
Text join_lines(size_t lines, Line line)
{
    Text text;
    for (size_t i = 0; i < lines; i++) {
        const std::string bytes = line() + '\n';
        text.insert(text.end(), bytes.begin(), bytes.end());
    }
    return text;
}

// As long as the URLs.
Text make_random(size_t lines)
{
    Random random(1);
    return join_lines(lines, [&] { return letters(random, 40); });
}

// A prefix of `prefix_bytes` for each host, and then 16 letters.
template <size_t hosts, size_t prefix_bytes = 24>
Text make_urls(size_t lines)
{
    Random random(1);
    const auto names = make_words(random, hosts, prefix_bytes - 17, prefix_bytes - 17);
    return join_lines(lines, [&] {
        const std::string &host = names[random() % hosts];
        return "https://www." + host + ".com/" + letters(random, 16);
    });
}

Text make_urls_with_outlier(size_t lines)
{
    Text text = make_urls<1>(lines);
    text[line_starts(text)[lines / 2]] = '#';
    return text;
}

// Five levels of directories, each one of 16 by Zipf's law, and a file of 8 letters.
Text make_paths(size_t lines)
{
    Random random(1);
    const auto names = make_words(random, 16, 4, 16);
    return join_lines(lines, [&] {
        std::string path;
        for (int level = 0; level < 5; level++)
            path += '/' + by_zipf(random, names);
        return path + '/' + letters(random, 8);
    });
}

// 2^14 URLs, by Zipf's law.
Text make_duplicates(size_t lines)
{
    Random random(1);
    const auto pages = make_words(random, 1 << 14, 16, 16);
    return join_lines(lines, [&] { return "https://www.example.com/" + by_zipf(random, pages); });
}

} // namespace

Text make_phrases(size_t lines)
{
    Random random(1);
    const auto words = make_words(random, 1 << 16, 2, 9);
    return join_lines(lines, [&] {
        std::string line;
        for (size_t left = 1 + random() % 4; left > 0; left--)
            line += by_zipf(random, words) + (left > 1 ? " " : "");
        return line;
    });
}

Starts line_starts(const Text &text)
{
    Starts starts;
    for (size_t i = 0; i < text.size(); i++)
        if (i == 0 || text[i - 1] == '\n')
            starts.push_back(static_cast<uint32_t>(i));
    return starts;
}

const std::vector<LineKind> &line_kinds()
{
    static const std::vector<LineKind> kinds = {
        {"random", make_random},
        {"1-host", make_urls<1>},
        {"outlier", make_urls_with_outlier},
        {"8-hosts", make_urls<8>},
        {"1000-hosts", make_urls<1000>},
        {"paths", make_paths},
        {"duplicates", make_duplicates},
        {"prefix-1000", make_urls<8, 1000>},
    };
    return kinds;
}

} // namespace bench
