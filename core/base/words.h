#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace gs {

/// The text with control characters and broken UTF-8 spelled as `\xNN`, so that it cannot steer a terminal.
std::string printable(std::string_view text);

/// In double quotes, printable, and reversible: `"` and `\` are escaped too.
std::string stringLiteral(std::string_view text);

/// For messages: printable, and shortened in the middle if it is very long.
std::string shortenText(std::string_view text, std::size_t most = 120);
std::string inQuotes(std::string_view name);

/// "1 step", "2 steps".
std::string formatCount(std::size_t count, std::string_view noun);

/// ` Did you mean X?` with at most so many candidates that are close to the mistyped name. Nothing if none is.
std::string suggestion(std::string_view mistyped, std::span<const std::string_view> candidates, std::size_t most = 1);

} // namespace gs
