#include "core/formats/text/snippets.h"

#include "core/formats/text/literals.h"
#include "core/formats/text/speller.h"

#include <algorithm>

namespace gs::text {
namespace {

template <class Read>
auto parseWhole(std::string_view source, Read read) {
    return capture([&] {
               Lexer lexer(source);
               LiteralParser literals(lexer, [&](const Token& sigil, const Token&) -> Attribute {
                   lexer.failAt(sigil, "a graph or a tensor cannot be named here");
               });
               auto parsed = read(literals);
               if (!lexer.sees(Token::Kind::End))
                   lexer.failExpecting("the end");
               return parsed;
           })
        .map_error([](const Error& cause) {
            const std::string line = cause.message.substr(0, cause.message.find('\n'));
            std::string message = line.substr(line.find(": ") + 2);
            if (const std::string_view ending = "the file ends"; message.ends_with(ending))
                message.replace(message.size() - ending.size(), ending.size(), "the text ends");
            return Error{message};
        });
}

std::string addBrackets(std::string_view source) {
    return source.find('[') == std::string_view::npos ? fmt::format("[{}]", source) : std::string(source);
}

std::string onOneLine(std::string text) {
    std::ranges::replace(text, '\n', ' ');
    return text;
}

} // namespace

Result<Attribute> parseAttribute(std::string_view source) {
    const bool isBareList = source.find(',') < source.find_first_of("[{\"");
    return parseWhole(isBareList ? addBrackets(source) : std::string(source),
                      [](LiteralParser& literals) { return literals.attribute(); });
}

Result<TensorType> parseType(std::string_view source, ElementType element) {
    std::string text(source);
    if (text.find('[') == std::string::npos) {
        for (const std::string_view times : {"x", "×"})
            for (std::size_t at = text.find(times); at != std::string::npos; at = text.find(times))
                text.replace(at, times.size(), ",");
        text = addBrackets(text);
    }
    if (text.starts_with('['))
        text.insert(0, info(element).name);
    return parseWhole(text, [](LiteralParser& literals) { return literals.type(); });
}

Result<std::pair<TensorType, Bytes>> parseElements(std::string_view source, TensorType type) {
    const bool isList = source.find_first_of("\"(") == std::string_view::npos;
    const std::string text = isList ? addBrackets(source) : std::string(source);
    if (const auto items = parseAttribute(text); isList && items && type.shape->size() <= 1)
        if (const Dim count = std::ssize(unpackSequence(*items).value_or(List())); count != elementCount(*type.shape))
            type.shape = {count};
    return parseWhole(text, [&](LiteralParser& literals) { return std::pair(type, literals.data(&type)); });
}

std::string spell(const Overlay& model, const Attribute& attribute) {
    return onOneLine(Speller(model, Detail::Exact).attribute(attribute));
}

std::string spellElements(const Overlay& model, const Value& constant) {
    return onOneLine(Speller(model, Detail::Exact).data(*constant.data, &constant.type));
}

} // namespace gs::text
