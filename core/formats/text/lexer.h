#pragma once

#include "core/base/result.h"

#include <cstdint>
#include <optional>

namespace gs::text {

struct Token {
    enum class Kind : std::uint8_t { Word, Number, String, Hex, Mark, End };
    Kind kind = Kind::End;
    /// The text is exactly as it stands in the source.
    std::string_view text;
    bool startsLine = false;
};

/// A bare name is one that needs no quotes.
bool isBareName(std::string_view name);

/// There is no result unless the text starts with two hexadecimal digits.
std::optional<char> parseHexByte(std::string_view digits);

/// The Lexer splits the source into tokens, with one of lookahead, and reports errors that point at them.
class Lexer {
public:
    explicit Lexer(std::string_view source);

    const Token& peek() const { return _next; }
    /// `last` is the token that was taken most recently.
    const Token& last() const { return _last; }
    Token peekSecond() const;
    Token take();
    /// The next token ends after so many bytes at most, and the rest of it starts another.
    void shortenNext(std::size_t length) { _next.text = _next.text.substr(0, length); }

    /// `text` is a word or a mark.
    bool sees(std::string_view text) const { return _next.text == text; }
    bool sees(Token::Kind kind) const { return _next.kind == kind; }
    bool accept(std::string_view text);
    Token expect(std::string_view text);
    Token expect(Token::Kind kind, std::string_view what);
    /// The result is true if the statement goes on, on the same line.
    bool continuesLine() const { return !_next.startsLine && _next.kind != Token::Kind::End; }

    /// `list` reads two brackets, and calls `item` for each of the comma-separated things between them.
    template <class Item>
    void list(std::string_view open, std::string_view close, Item item) {
        expect(open);
        while (!accept(close)) {
            item();
            if (!sees(close) && !accept(","))
                failExpecting(fmt::format("\",\" or \"{}\"", close));
        }
    }

    /// The result is the contents of a string token, with its escapes undone.
    std::string unquoteString(const Token& string) const;

    [[noreturn]] void failAt(const Token& token, std::string_view message) const;
    [[noreturn]] void failExpecting(std::string_view what) const;

private:
    Token scan(std::size_t position) const;

    std::string_view _source;
    Token _next;
    Token _last;
};

} // namespace gs::text
