#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace gs {

/// `printable` spells control characters and broken UTF-8 as `\xNN`, so that the text cannot steer a terminal.
std::string printable(std::string_view text);

/// The literal is printable and stands in double quotes. It reads back, because `"` and `\` are escaped too.
std::string stringLiteral(std::string_view text);

/// These two prepare text for a message. They make it printable, and shorten it in the middle if it is very long.
std::string shortenText(std::string_view text, std::size_t most = 120);
std::string inQuotes(std::string_view name);

/// Only the letters of ASCII have a case here.
std::string lowerCase(std::string_view text);
bool equalIgnoringCase(std::string_view a, std::string_view b);

/// The noun agrees with the count, as in "1 step" and "2 steps".
std::string formatCount(std::size_t count, std::string_view noun);

/// The result is ` Did you mean X?`, with up to `most` candidates that are close to the mistyped name. It is empty if
/// no candidate is close.
std::string suggestion(std::string_view mistyped, std::span<const std::string_view> candidates, std::size_t most = 1);

} // namespace gs
