#include "core/ops/attributes.h"

#include "core/base/words.h"

namespace gs {

std::string toString(Activation activation) {
    const auto number = static_cast<std::int64_t>(activation);
    const auto* member = info(Op::Add).options->find(attr::activation.name)->enumeration->find(number);
    return member ? std::string(member->name) : fmt::format("activation {}", number);
}

ElementType elementIn(const Attribute& value) {
    const auto* symbol = value.as<Symbol>();
    return symbol ? *elementWithSymbol(symbol->name) : ElementType::Unknown;
}

Result<const FieldSpec*> attributeNamed(const Node& node, std::string_view name) {
    const TableSpec* options = info(node.op).options;
    if (const FieldSpec* field = options ? options->find(name) : nullptr)
        return field;
    std::vector<std::string_view> names;
    if (options)
        for (const FieldSpec& known : options->fields)
            names.push_back(known.name);
    return error("{} has no attribute {}.{}", operatorNameOf(node), shortenText(name), suggestion(name, names));
}

std::optional<Attribute> attributeIn(const Node& node, const FieldSpec& field) {
    const Attribute* stored = node.attributes.find(field.name);
    return stored ? std::optional(*stored) : field.defaultValue();
}

Result<void> setAttribute(Node& node, std::string_view name, const Attribute& value) {
    GS_TRY(field, attributeNamed(node, name));
    GS_TRY(conformed, conform(*field, value));
    if (const auto standard = field->defaultValue(); standard && *standard == conformed)
        node.attributes.erase(name);
    else
        node.attributes.set(name, std::move(conformed));
    return {};
}

} // namespace gs
