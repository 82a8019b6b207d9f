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

std::string excerpt(std::string_view text) {
    std::string spaced(text);
    std::ranges::replace(spaced, '\t', ' ');
    return printable(spaced);
}

} // namespace

bool isBareName(std::string_view name) {
    return !name.empty() && name != "_" && startsWord(name[0]) && std::ranges::all_of(name, continuesWord);
}

Lexer::Lexer(std::string_view source) : _source(source) {
    constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
    if (_source.starts_with(byteOrderMark))
        _source.remove_prefix(byteOrderMark.size());
    _next = scan(0);
}

Token Lexer::scan(std::size_t position) const {
    const auto at = [&](std::size_t index) { return index < _source.size() ? _source[index] : '\0'; };
    bool startsLine = position == 0;
    for (; position < _source.size(); ++position) {
        if (at(position) == '#')
            position = std::min(_source.find('\n', position), _source.size());
        if (at(position) == '\n')
            startsLine = true;
        else if (at(position) != ' ' && at(position) != '\t' && at(position) != '\r')
            break;
    }
    const auto token = [&](Token::Kind kind, std::size_t end) {
        return Token{kind, _source.substr(position, end - position), startsLine};
    };
    if (position >= _source.size())
        return token(Token::Kind::End, position);

    const char first = at(position);
    const char second = at(position + 1);
    std::size_t end = position + 1;
    if (first == '"' || (first == 'x' && second == '"')) {
        for (end += first == 'x' ? 1 : 0; at(end) != '"'; end += at(end) == '\\' && at(end + 1) != '\n' ? 2 : 1)
            if (end >= _source.size() || at(end) == '\n')
                failAt(token(Token::Kind::String, position), "this string has no closing quote");
        return token(first == 'x' ? Token::Kind::Hex : Token::Kind::String, end + 1);
    }
    const bool isNumber =
        isDigit(first) || (first == '-' && continuesWord(second)) || (first == '.' && isDigit(second));
    if (isNumber || startsWord(first)) {
        const auto signsExponent = [&] { return (at(end) == '-' || at(end) == '+') && (at(end - 1) | ' ') == 'e'; };
        while (continuesWord(at(end)) || (isNumber && signsExponent()))
            ++end;
        return token(isNumber ? Token::Kind::Number : Token::Kind::Word, end);
    }
    for (const std::string_view mark : {"->", "...", "==", "!=", "<=", ">="})
        if (_source.substr(position).starts_with(mark))
            return token(Token::Kind::Mark, position + mark.size());
    while (characterCount(_source.substr(end, 1)) == 0 && end < _source.size())
        ++end;
    return token(Token::Kind::Mark, end);
}

Token Lexer::peekSecond() const {
    return scan(static_cast<std::size_t>(_next.text.data() - _source.data()) + _next.text.size());
}

Token Lexer::take() {
    return _last = std::exchange(_next, peekSecond());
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
        std::size_t length = rest[0] != '\\' ? 1 : rest[1] == 'x' ? 4 : 2;
        std::uint8_t byte = 0;
        if (length == 1)
            contents += rest[0];
        else if (rest[1] == '\\' || rest[1] == '"')
            contents += rest[1];
        else if (rest[1] == 'n' || rest[1] == 't')
            contents += rest[1] == 'n' ? '\n' : '\t';
        else if (length == 4 && rest.size() >= 4 && std::from_chars(&rest[2], &rest[3] + 1, byte, 16).ptr > &rest[3])
            contents += static_cast<char>(byte);
        else
            failAt({string.kind, rest},
                   R"(a backslash must begin one of \\, \", \n, \t and \x followed by two digits)");
        rest.remove_prefix(length);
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
    fail("{}:{}: {}\n    {}{}{}\n    {}^", std::ranges::count(before, '\n') + 1, characterCount(head) + 1, message,
         shownHead, excerpt(tail.substr(0, shownBytes)), tail.size() > shownBytes ? "…" : "",
         std::string(characterCount(shownHead), ' '));
}

void Lexer::failExpecting(std::string_view what) const {
    if (sees("..."))
        failAt(_next, "this text is abbreviated, as --print makes it. Save a model with -o to get all of it.");
    const bool isQuoted = sees(Token::Kind::String) || sees(Token::Kind::Hex);
    const std::string found = sees(Token::Kind::End) ? "the file ends"
                              : isQuoted             ? "found " + shortenText(_next.text, 40)
                                                     : "found " + inQuotes(_next.text);
    failAt(_next, fmt::format("expected {}, but {}", what, found));
}

} // namespace gs::text
