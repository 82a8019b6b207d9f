#include "core/formats/text/literals.h"

#include "core/base/limits.h"
#include "core/base/random.h"
#include "core/base/words.h"

#include <algorithm>
#include <charconv>

namespace gs::text {
namespace {

using Kind = Token::Kind;

/// Where a list is expected, one number may stand alone.
template <class T>
std::optional<std::vector<T>> takeSequence(Record& record, std::string_view name) {
    const Attribute* given = record.find(name);
    std::vector<T> numbers;
    if (!given)
        return numbers;
    for (const Attribute& item : unpackSequence(*given).value_or(List{*given})) {
        if (!item.as<T>() && !item.as<std::int64_t>())
            return std::nullopt;
        numbers.push_back(item.as<T>() ? *item.as<T>() : static_cast<T>(*item.as<std::int64_t>()));
    }
    record.erase(name);
    return numbers;
}

} // namespace

template <class T>
std::optional<T> LiteralParser::convert(const Token& token) const {
    T value{};
    const char* const end = token.text.data() + token.text.size();
    const auto [stop, problem] = std::from_chars(token.text.data(), end, value);
    if (stop == end && problem == std::errc::result_out_of_range)
        _lexer.failAt(token, fmt::format("{} is out of range", shortenText(token.text)));
    return stop == end && problem == std::errc() ? std::optional(value) : std::nullopt;
}

void LiteralParser::spend(std::size_t bytes) {
    _structureBytes += bytes;
    if (_structureBytes > limits::structureBytes)
        _lexer.failAt(_lexer.peek(), "the attributes and details of this file take more memory than the limit allows");
}

Token LiteralParser::nameToken(std::string_view what) {
    if (_lexer.sees("_"))
        _lexer.failExpecting(what);
    return _lexer.sees(Kind::String) ? _lexer.take() : _lexer.expect(Kind::Word, what);
}

std::string LiteralParser::nameOf(const Token& token) const {
    return token.kind == Kind::String ? _lexer.unquoteString(token) : std::string(token.text);
}

std::int64_t LiteralParser::integer() {
    const auto value = convert<std::int64_t>(_lexer.peek());
    if (!value)
        _lexer.failExpecting("an integer");
    _lexer.take();
    return *value;
}

float LiteralParser::real() {
    if (_lexer.accept("bits")) {
        _lexer.expect("(");
        const auto bits = convert<std::uint32_t>(_lexer.peek());
        if (!bits)
            _lexer.failExpecting("the 32 bits of a float, as an integer");
        _lexer.take();
        _lexer.expect(")");
        return std::bit_cast<float>(*bits);
    }
    const auto value = convert<float>(_lexer.peek());
    if (!value)
        _lexer.failExpecting("a number");
    _lexer.take();
    return *value;
}

TensorType LiteralParser::type() {
    const Token word = _lexer.expect(Kind::Word, "a type, such as f32[1,4]");
    const auto types = elementTypes();
    const auto element = std::ranges::find(types, word.text, &ElementInfo::name);
    if (element == types.end()) {
        std::vector<std::string_view> names;
        for (const ElementInfo& known : types)
            names.push_back(known.name);
        _lexer.failAt(
            word, fmt::format("there is no element type {}.{}", shortenText(word.text), suggestion(word.text, names)));
    }
    if (_lexer.sees("[") && _lexer.peekSecond().text == "*") {
        for (const char* mark : {"[", "*", "]"})
            _lexer.expect(mark);
        return {element->type, std::nullopt};
    }
    Shape shape;
    _lexer.list("[", "]", [&] {
        const Token start = _lexer.peek();
        const bool isDynamic = _lexer.accept("?");
        shape.push_back(isDynamic ? dynamicDim : integer());
        if (!isDynamic && shape.back() < 0)
            _lexer.failAt(start, "a dimension cannot be negative; a dynamic one is written as ?");
        if (shape.size() > limits::rank)
            _lexer.failAt(start, fmt::format("the limit for a rank is {}", limits::rank));
    });
    return {element->type, std::move(shape)};
}

Quantization LiteralParser::quantization() {
    const Token start = _lexer.peek();
    if (!_lexer.continuesLine() || !_lexer.accept("quant"))
        return {};
    Record fields = record("(", ")");
    const auto scale = takeSequence<float>(fields, "scale");
    const auto zeroPoint = takeSequence<std::int64_t>(fields, "zero_point");
    const std::int64_t axis = fields.take<std::int64_t>("axis").value_or(0);
    if (!scale || !zeroPoint || fields.has("axis"))
        _lexer.failAt(start, "scale takes numbers, zero_point integers, and axis one integer");
    return {*scale, *zeroPoint, axis, std::move(fields)};
}

Record LiteralParser::record(std::string_view open, std::string_view close) {
    constexpr std::size_t mostFields = 64;
    Record fields;
    _lexer.list(open, close, [&] {
        const Token name = _lexer.expect(Kind::Word, "the name of a field");
        if (fields.has(name.text))
            _lexer.failAt(name, fmt::format("{} is given twice", shortenText(name.text)));
        if (fields.end() - fields.begin() == mostFields)
            _lexer.failAt(name, fmt::format("the limit for a record is {} fields", mostFields));
        _lexer.expect("=");
        fields.set(name.text, attribute());
    });
    return fields;
}

Record LiteralParser::details() {
    return _lexer.continuesLine() && _lexer.sees("{") ? record("{", "}") : Record{};
}

Attribute LiteralParser::attribute() {
    spend(2 * sizeof(Record::Field));
    const Token next = _lexer.peek();
    if (next.text == "[" || next.text == "{") {
        ++_depth;
        if (_depth > limits::nesting)
            _lexer.failAt(next, fmt::format("the limit for brackets inside brackets is {}", limits::nesting));
        List items;
        if (next.text == "[")
            _lexer.list("[", "]", [&] { items.push_back(attribute()); });
        Attribute whole = next.text == "[" ? packSequence(std::move(items)) : record("{", "}");
        --_depth;
        return whole;
    }
    if (next.text == "@" || next.text == "%") {
        _lexer.take();
        return _resolve(next, nameToken("a name"));
    }
    if (next.kind == Kind::Hex || next.text == "shared")
        return data();
    if (next.kind == Kind::String)
        return _lexer.unquoteString(_lexer.take());
    if (next.kind == Kind::Number && convert<std::int64_t>(next))
        return integer();
    if (next.kind == Kind::Number || next.text == "inf" || next.text == "nan" || next.text == "bits")
        return real();
    if (next.text == "true" || next.text == "false")
        return _lexer.take().text == "true";
    return Symbol{std::string(_lexer.expect(Kind::Word, "a value").text)};
}

Bytes LiteralParser::data(const TensorType* type) {
    std::optional<std::int64_t> label;
    if (_lexer.accept("shared")) {
        _lexer.expect("(");
        label = integer();
        _lexer.expect(")");
        if (const auto known = _shared.find(*label); known != _shared.end())
            return known->second;
    }
    Bytes bytes;
    if (_lexer.sees(Kind::Hex))
        bytes = hex();
    else if (type && _lexer.sees("["))
        bytes = elements(*type);
    else if (type && _lexer.sees("random"))
        bytes = random(*type);
    else if (type)
        _lexer.failExpecting(R"(the constant's data: a list, random(SEED) or x"…")");
    else
        bytes = Bytes::from(_lexer.unquoteString(_lexer.expect(Kind::String, R"(data: a string or x"…")")));
    if (label)
        _shared[*label] = bytes;
    return bytes;
}

Bytes LiteralParser::hex() {
    std::string bytes;
    while (_lexer.sees(Kind::Hex)) {
        const Token token = _lexer.take();
        for (std::string_view digits = token.text.substr(2, token.text.size() - 3); !digits.empty();
             digits.remove_prefix(2)) {
            const std::optional<char> byte = parseHexByte(digits);
            if (!byte)
                _lexer.failAt({Kind::Hex, digits}, "a byte is two hexadecimal digits");
            bytes += *byte;
        }
    }
    return Bytes::from(std::move(bytes));
}

Number LiteralParser::element(ElementType type) {
    if (type == ElementType::Bool && (_lexer.sees("true") || _lexer.sees("false")))
        return std::int64_t{_lexer.take().text == "true" ? 1 : 0};
    if (!isFloat(type))
        return integer();
    // By way of a double, a float32 would be rounded twice.
    const auto wide = type == ElementType::Float64 ? convert<double>(_lexer.peek()) : std::nullopt;
    if (!wide)
        return double{real()};
    _lexer.take();
    return *wide;
}

Bytes LiteralParser::elements(const TensorType& type) {
    const Token start = _lexer.peek();
    if (!holdsNumbers(type.element) || !type.byteSize())
        _lexer.failAt(start, fmt::format("a constant of type {} cannot be given as a list", gs::toString(type)));
    std::string bytes;
    std::size_t count = 0;
    _lexer.list("[", "]", [&] {
        const Token token = _lexer.peek();
        const bool fits = appendNumber(bytes, type.element, element(type.element));
        if (!fits)
            _lexer.failAt(token, fmt::format("{} does not fit {}", shortenText(token.text), info(type.element).name));
        ++count;
    });
    if (bytes.size() != type.byteSize())
        _lexer.failAt(start,
                      fmt::format("{} has {}, but the list has {}", gs::toString(type),
                                  formatCount(static_cast<std::size_t>(*elementCount(*type.shape)), "element"), count));
    return Bytes::from(std::move(bytes));
}

Bytes LiteralParser::random(const TensorType& type) {
    const Token start = _lexer.take();
    _lexer.expect("(");
    Random source(static_cast<std::uint64_t>(integer()));
    _lexer.expect(")");
    const auto size = type.byteSize();
    if (!holdsNumbers(type.element) || !size)
        _lexer.failAt(start, fmt::format("a constant of type {} cannot be random", gs::toString(type)));
    _randomBytes += *size;
    if (_randomBytes > limits::randomBytes)
        _lexer.failAt(
            start, fmt::format("the limit for all random constants is {} MiB", limits::randomBytes / limits::mebibyte));

    const bool isReal = isFloat(type.element);
    const std::uint64_t range = type.element == ElementType::Bool ? 2 : 128;
    std::string bytes;
    bytes.reserve(*size);
    while (bytes.size() < *size)
        appendNumber(bytes, type.element,
                     isReal ? Number(double{source.symmetric()})
                            : Number(static_cast<std::int64_t>(source.below(range))));
    return Bytes::from(std::move(bytes));
}

} // namespace gs::text
