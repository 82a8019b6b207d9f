#pragma once

#include "core/formats/text/lexer.h"
#include "core/ir/elements.h"

#include <map>

namespace gs::text {

/// A LiteralParser reads the plain values of the text form: names, numbers, types, data and attributes.
class LiteralParser {
public:
    /// A Resolver returns the id for a name that may not be defined yet.
    using Resolver = std::function<Attribute(const Token& sigil, const Token& name)>;

    LiteralParser(Lexer& lexer, Resolver resolve) : _lexer(lexer), _resolve(std::move(resolve)) {}

    Token nameToken(std::string_view what);
    std::string nameOf(const Token& token) const;
    std::int64_t integer();
    TensorType type();
    Quantization quantization();
    Attribute attribute();
    /// `details` reads fields in braces, if any follow on the line.
    Record details();
    /// If a type is given, the data may also be a list of elements, or random.
    Bytes data(const TensorType* type = nullptr);

private:
    template <class T>
    std::optional<T> convert(const Token& token) const;
    float real();
    Number element(ElementType type);
    Record record(std::string_view open, std::string_view close);
    Bytes hex();
    Bytes elements(const TensorType& type);
    Bytes random(const TensorType& type);
    void spend(std::size_t bytes);

    Lexer& _lexer;
    Resolver _resolve;
    std::map<std::int64_t, Bytes> _shared;
    std::size_t _depth = 0;
    std::size_t _structureBytes = 0;
    std::size_t _randomBytes = 0;
};

} // namespace gs::text
