#include "core/formats/text/speller.h"

#include "core/base/words.h"
#include "core/formats/text/lexer.h"
#include "core/ir/elements.h"
#include "core/ops/inference.h"

#include <cmath>

namespace gs::text {
namespace {

constexpr std::size_t mostBriefItems = 8;
constexpr std::size_t mostListedElements = 256;
constexpr std::size_t bytesPerLine = 48;

/// The shortest digits that read back as the same bits, and never as an integer.
std::string spellFloat(float value) {
    if (std::isnan(value))
        return fmt::format("bits({})", std::bit_cast<std::uint32_t>(value));
    const std::string digits = fmt::format("{}", value);
    return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

template <class Items, class Spell>
std::string joinWithCommas(const Items& items, Spell spell) {
    std::string text;
    for (const auto& item : items)
        text += (text.empty() ? "" : ", ") + spell(item);
    return text;
}

} // namespace

std::string spellName(std::string_view name) {
    return isBareName(name) ? std::string(name) : stringLiteral(name);
}

void Speller::announce(const Bytes& data) {
    if (!data.empty())
        ++_sharing[data.identity()].uses;
}

std::string Speller::name(ValueId id) const {
    const auto label = _valueLabels.find(id);
    return spellName(label != _valueLabels.end() ? label->second : _model[id].name);
}

std::string Speller::name(GraphId id) const {
    const auto label = _graphLabels.find(id);
    if (label != _graphLabels.end())
        return spellName(label->second);
    // The far side of a patch may call a graph that the patch removes.
    return _model.model().find(id) ? spellName(_model.model()[id].name) : fmt::format("graph_{}", id.index());
}

std::string Speller::attribute(const Attribute& value) {
    if (const auto* flag = value.as<bool>())
        return *flag ? "true" : "false";
    if (const auto* integer = value.as<std::int64_t>())
        return std::to_string(*integer);
    if (const auto* real = value.as<float>())
        return spellFloat(*real);
    if (const auto* string = value.as<std::string>())
        return stringLiteral(*string);
    if (const auto* symbol = value.as<Symbol>())
        return symbol->name;
    if (const auto* graph = value.as<GraphId>())
        return "@" + name(*graph);
    if (const auto* tensor = value.as<ValueId>())
        return "%" + name(*tensor);
    if (const auto* bytes = value.as<Bytes>())
        return data(*bytes);
    if (const auto* record = value.as<Record>())
        return "{" + fields(*record) + "}";
    List items = *unpackSequence(value);
    if (_detail == Detail::Brief && items.size() > mostBriefItems)
        items = {items[0], items[1], Symbol{"..."}};
    return "[" + joinWithCommas(items, [&](const Attribute& item) { return attribute(item); }) + "]";
}

std::string Speller::fields(const Record& record) {
    return joinWithCommas(record,
                          [&](const Record::Field& field) { return field.name + "=" + attribute(field.value); });
}

std::string Speller::details(Record record) {
    if (_detail != Detail::Exact) {
        for (const char* spelling : {"has_rank", "has_name", "shape", "shape_signature", "origins", "origin",
                                     "debug_metadata_index", "builtin_options", "builtin_options_type",
                                     "builtin_options_2", "builtin_options_2_type", "mutating_variable_inputs"})
            record.erase(spelling);
        record.erase(asReadDetail);
    }
    return record.empty() ? "" : " {" + fields(record) + "}";
}

std::string Speller::hex(const Bytes& bytes) const {
    if (_detail == Detail::Brief && bytes.size() > 2 * mostBriefItems)
        return "...";
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text = "x\"";
    text.reserve(bytes.size() * 9 / 4);
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        if (index > 0 && index % bytesPerLine == 0)
            text += "\"\n    x\"";
        text += digits[bytes.data()[index] >> 4];
        text += digits[bytes.data()[index] & 15];
    }
    text += '"';
    return text;
}

std::optional<std::string> Speller::elements(const Bytes& bytes, const TensorType& type) const {
    if (!holdsNumbers(type.element) || type.byteSize() != bytes.size())
        return std::nullopt;
    const auto count = static_cast<std::size_t>(*elementCount(*type.shape));
    if (_detail == Detail::Sketch && count > 4 * mostBriefItems && type.element != ElementType::Bool)
        return fmt::format("random({})", std::hash<std::string_view>()(bytes.view()) % 1000);
    if (count > (_detail == Detail::Brief ? mostBriefItems : mostListedElements))
        return _detail == Detail::Brief ? std::optional("...") : std::nullopt;
    std::vector<Number> numbers;
    std::string readBack;
    for (std::size_t index = 0; index < count; ++index) {
        numbers.push_back(numberAt(type.element, bytes, index));
        const bool fits = appendNumber(readBack, type.element, numbers.back());
        if (!fits || std::isnan(toDouble(numbers.back())))
            return std::nullopt;
    }
    const auto spell = [&](Number number) {
        if (type.element == ElementType::Bool)
            return std::string(toDouble(number) != 0 ? "true" : "false");
        if (!isFloat(type.element))
            return std::to_string(std::get<std::int64_t>(number));
        return type.element == ElementType::Float64 ? fmt::format("{}", toDouble(number))
                                                    : fmt::format("{}", static_cast<float>(toDouble(number)));
    };
    return "[" + joinWithCommas(numbers, spell) + "]";
}

std::string Speller::data(const Bytes& bytes, const TensorType* type) {
    std::string text;
    if (const auto sharing = _sharing.find(bytes.identity()); sharing != _sharing.end() && sharing->second.uses > 1) {
        if (sharing->second.label != 0)
            return fmt::format("shared({})", sharing->second.label);
        sharing->second.label = ++_sharedCount;
        text = fmt::format("shared({}) ", _sharedCount);
    }
    const auto list = type ? elements(bytes, *type) : std::nullopt;
    return text + (list ? *list : hex(bytes));
}

std::string Speller::typeOf(ValueId id) {
    const Value& value = _model[id];
    std::string text = (value.isVariable ? "var " : "") + gs::toString(value.type);
    if (const Quantization& quantization = value.quantization; !quantization.empty()) {
        Record record = quantization.more;
        if (!quantization.scale.empty())
            record.set("scale", quantization.scale);
        if (!quantization.zeroPoint.empty())
            record.set("zero_point", quantization.zeroPoint);
        if (quantization.axis != 0)
            record.set("axis", quantization.axis);
        text += " quant(" + fields(record) + ")";
    }
    Record record = value.details;
    if (name(id) != spellName(value.name) && _detail == Detail::Exact)
        record.set("name", value.name);
    return text + details(std::move(record));
}

std::string Speller::declaration(ValueId id) {
    return name(id) + ": " + typeOf(id);
}

std::string Speller::definition(ValueId id) {
    const Value& value = _model[id];
    if (!value.data)
        return name(id) + (value.isVariable ? " = " : " = tensor ") + typeOf(id);
    std::string text = name(id) + " = const " + typeOf(id);
    text += " " + data(*value.data, value.isEncoded() ? nullptr : &value.type);
    return text;
}

std::string Speller::operation(const Node& node) {
    std::string text =
        isKnown(node.op) ? std::string(info(node.op).name) : fmt::format("BUILTIN {}", numberOf(node.op));
    if (!node.customCode.empty())
        text += " " + stringLiteral(node.customCode);
    if (node.version && _detail == Detail::Exact)
        text += fmt::format("@{}", *node.version);
    text += "(" + joinWithCommas(node.operands, [&](ValueId id) { return id ? name(id) : "_"; }) + ")";
    for (const Record::Field& field : node.attributes)
        text += " " + field.name + "=" + attribute(field.value);
    if (_detail != Detail::Brief && diagnose(_model, node))
        text += " unchecked";
    Record record = node.details;
    if (!node.origins.empty())
        record.set("origins", node.origins);
    if (!node.intermediates.empty())
        record.set("intermediates", List(node.intermediates.begin(), node.intermediates.end()));
    return text + details(std::move(record));
}

} // namespace gs::text
