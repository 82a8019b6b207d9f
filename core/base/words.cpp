#include "core/base/words.h"

#include <flatbuffers/util.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <numeric>
#include <vector>

namespace gs {
namespace {

/// The length in bytes of the first character, or 0 if it is not fit to show.
std::size_t printableLength(std::string_view text) {
    if (text[0] >= ' ' && text[0] <= '~')
        return 1;
    std::array<char, 8> terminated{};
    text.copy(terminated.data(), 4);
    const char* end = terminated.data();
    const int code = flatbuffers::FromUTF8(&end);
    const bool movesText = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code < 0xa0 || movesText ? 0 : static_cast<std::size_t>(end - terminated.data());
}

std::string escapeText(std::string_view text, std::string_view alsoEscaped) {
    std::string shown;
    while (!text.empty()) {
        const std::size_t length = printableLength(text);
        if (length == 0)
            shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
        else if (alsoEscaped.find(text[0]) != std::string_view::npos)
            shown += {'\\', text[0]};
        else
            shown += text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return shown;
}

bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0) == 0x80;
}

std::size_t editDistance(std::string_view a, std::string_view b) {
    const auto lower = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string printable(std::string_view text) {
    return escapeText(text, "");
}

std::string stringLiteral(std::string_view text) {
    return '"' + escapeText(text, "\"\\") + '"';
}

std::string shortenText(std::string_view text, std::size_t most) {
    if (text.size() <= most)
        return printable(text);
    std::size_t head = most / 2;
    std::size_t tail = text.size() - most / 2;
    while (head > 0 && continuesCharacter(text[head]))
        --head;
    while (tail < text.size() && continuesCharacter(text[tail]))
        ++tail;
    return printable(text.substr(0, head)) + "…" + printable(text.substr(tail));
}

std::string inQuotes(std::string_view name) {
    return '"' + shortenText(name) + '"';
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return lower;
}

bool equalIgnoringCase(std::string_view a, std::string_view b) {
    return a.size() == b.size() && lowerCase(a) == lowerCase(b);
}

std::string formatCount(std::size_t count, std::string_view noun) {
    const std::string_view pluralEnding = noun.ends_with('s') ? "es" : "s";
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : pluralEnding);
}

std::string suggestion(std::string_view mistyped, std::span<const std::string_view> candidates, std::size_t most) {
    constexpr std::size_t longestCompared = 64;
    mistyped = mistyped.substr(0, longestCompared);
    std::multimap<std::size_t, std::string_view> byDistance;
    for (const std::string_view candidate : candidates) {
        const bool completes = mistyped.size() > 2 && candidate.find(mistyped) != std::string_view::npos;
        const std::size_t distance = completes ? 1 : editDistance(mistyped, candidate.substr(0, longestCompared));
        if (distance <= mistyped.size() / 2 && !candidate.empty())
            byDistance.emplace(distance, candidate);
    }
    std::string names;
    const std::size_t count = std::min(most, byDistance.size());
    auto entry = byDistance.begin();
    for (std::size_t index = 0; index < count; ++index, ++entry) {
        if (!names.empty())
            names += index + 1 == count ? " or " : ", ";
        names += shortenText(entry->second);
    }
    return names.empty() ? "" : fmt::format(" Did you mean {}?", names);
}

} // namespace gs
