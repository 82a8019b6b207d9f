#include "core/formats/text/lexer.h"

#include "core/base/words.h"

#include <algorithm>
#include <charconv>

namespace gs::text {
namespace {

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool startsWord(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

bool continuesWord(char letter) {
    return startsWord(letter) || isDigit(letter) || letter == '.' || letter == '/';
}

std::size_t characterCount(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; });
}

/// Past the end, the source reads as zeros.
char letterAt(std::string_view source, std::size_t index) {
    return index < source.size() ? source[index] : '\0';
}

struct TokenStart {
    std::size_t position;
    bool startsLine;
};

TokenStart skipSpaceAndComments(std::string_view source, std::size_t position) {
    bool startsLine = position == 0;
    for (; position < source.size(); ++position) {
        if (source[position] == '#')
            position = std::min(source.find('\n', position), source.size());
        const char letter = letterAt(source, position);
        if (letter == '\n')
            startsLine = true;
        else if (letter != ' ' && letter != '\t' && letter != '\r')
            break;
    }
    return {position, startsLine};
}

// Each of the next four functions measures the token that `text` starts with.

/// The result is 0 if the line ends before the closing quote.
std::size_t stringLength(std::string_view text, std::size_t openingQuote) {
    for (std::size_t index = openingQuote + 1; index < text.size() && text[index] != '\n'; ++index) {
        if (text[index] == '"')
            return index + 1;
        if (text[index] == '\\' && letterAt(text, index + 1) != '\n')
            ++index;
    }
    return 0;
}

std::size_t wordLength(std::string_view text) {
    std::size_t length = 1;
    while (continuesWord(letterAt(text, length)))
        ++length;
    return length;
}

std::size_t numberLength(std::string_view text) {
    const auto isExponentSign = [&](std::size_t index) {
        return (text[index] == '-' || text[index] == '+') && (text[index - 1] == 'e' || text[index - 1] == 'E');
    };
    std::size_t length = 1;
    while (length < text.size() && (continuesWord(text[length]) || isExponentSign(length)))
        ++length;
    return length;
}

/// Apart from a few longer ones, a mark is one UTF-8 character.
std::size_t markLength(std::string_view text) {
    for (const std::string_view mark : {"->", "...", "==", "!=", "<=", ">="})
        if (text.starts_with(mark))
            return mark.size();
    std::size_t length = 1;
    while (length < text.size() && characterCount(text.substr(length, 1)) == 0)
        ++length;
    return length;
}

std::string excerpt(std::string_view text) {
    std::string spaced(text);
    std::ranges::replace(spaced, '\t', ' ');
    return printable(spaced);
}

} // namespace

bool isBareName(std::string_view name) {
    return !name.empty() && name != "_" && startsWord(name[0]) && std::ranges::all_of(name, continuesWord);
}

std::optional<char> parseHexByte(std::string_view digits) {
    if (digits.size() < 2)
        return std::nullopt;
    std::uint8_t byte = 0;
    const char* const end = digits.data() + 2;
    const char* const stop = std::from_chars(digits.data(), end, byte, 16).ptr;
    return stop == end ? std::optional(static_cast<char>(byte)) : std::nullopt;
}

Lexer::Lexer(std::string_view source) : _source(source) {
    constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
    if (_source.starts_with(byteOrderMark))
        _source.remove_prefix(byteOrderMark.size());
    _next = scan(0);
}

Token Lexer::scan(std::size_t position) const {
    const TokenStart start = skipSpaceAndComments(_source, position);
    const std::string_view rest = _source.substr(start.position);
    const auto token = [&](Token::Kind kind, std::size_t length) {
        return Token{kind, rest.substr(0, length), start.startsLine};
    };
    if (rest.empty())
        return token(Token::Kind::End, 0);

    const char first = rest[0];
    const char second = letterAt(rest, 1);
    const bool isHex = first == 'x' && second == '"';
    if (first == '"' || isHex) {
        const std::size_t length = stringLength(rest, isHex ? 1 : 0);
        if (length == 0)
            failAt(token(Token::Kind::String, 0), "this string has no closing quote");
        return token(isHex ? Token::Kind::Hex : Token::Kind::String, length);
    }
    if (isDigit(first) || (first == '-' && continuesWord(second)) || (first == '.' && isDigit(second)))
        return token(Token::Kind::Number, numberLength(rest));
    if (startsWord(first))
        return token(Token::Kind::Word, wordLength(rest));
    return token(Token::Kind::Mark, markLength(rest));
}

Token Lexer::peekSecond() const {
    return scan(static_cast<std::size_t>(_next.text.data() - _source.data()) + _next.text.size());
}

Token Lexer::take() {
    const Token following = peekSecond();
    _last = _next;
    _next = following;
    return _last;
}

bool Lexer::accept(std::string_view text) {
    const bool isThere = sees(text);
    if (isThere)
        take();
    return isThere;
}

Token Lexer::expect(std::string_view text) {
    if (!sees(text))
        failExpecting(inQuotes(text));
    return take();
}

Token Lexer::expect(Token::Kind kind, std::string_view what) {
    if (!sees(kind))
        failExpecting(what);
    return take();
}

std::string Lexer::unquoteString(const Token& string) const {
    std::string contents;
    for (std::string_view rest = string.text.substr(1, string.text.size() - 2); !rest.empty();) {
        if (rest[0] != '\\') {
            contents += rest[0];
            rest.remove_prefix(1);
        } else if (rest[1] == '\\' || rest[1] == '"') {
            contents += rest[1];
            rest.remove_prefix(2);
        } else if (rest[1] == 'n' || rest[1] == 't') {
            contents += rest[1] == 'n' ? '\n' : '\t';
            rest.remove_prefix(2);
        } else if (const std::optional<char> byte = rest[1] == 'x' ? parseHexByte(rest.substr(2)) : std::nullopt) {
            contents += *byte;
            rest.remove_prefix(4);
        } else {
            failAt({string.kind, rest},
                   R"(a backslash must begin one of \\, \", \n, \t and \x followed by two digits)");
        }
    }
    return contents;
}

void Lexer::failAt(const Token& token, std::string_view message) const {
    constexpr std::size_t shownBytes = 70;
    auto offset = static_cast<std::size_t>(token.text.data() - _source.data());
    if (token.kind == Token::Kind::End)
        offset = _source.find_last_not_of(" \t\r\n") + 1;
    const std::string_view before = _source.substr(0, offset);
    const std::string_view head = before.substr(before.rfind('\n') + 1);
    const std::string_view tail = _source.substr(offset, _source.find_first_of("\r\n", offset) - offset);
    const std::string shownHead =
        head.size() > shownBytes ? "…" + excerpt(head.substr(head.size() - shownBytes)) : excerpt(head);
    const TextPosition position{static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1,
                                characterCount(head) + 1};
    throw Failure(errorAt(
        position, fmt::format("{}\n    {}{}{}\n    {}^", message, shownHead, excerpt(tail.substr(0, shownBytes)),
                              tail.size() > shownBytes ? "…" : "", std::string(characterCount(shownHead), ' '))));
}

void Lexer::failExpecting(std::string_view what) const {
    if (sees("..."))
        failAt(_next, "this text is abbreviated, as --print makes it. Save a model with -o to get all of it.");
    if (sees(Token::Kind::End))
        failAt(_next, fmt::format("expected {}, but the file ends", what));
    const bool isQuoted = sees(Token::Kind::String) || sees(Token::Kind::Hex);
    const std::string found = isQuoted ? shortenText(_next.text, 40) : inQuotes(_next.text);
    failAt(_next, fmt::format("expected {}, but found {}", what, found));
}

} // namespace gs::text
