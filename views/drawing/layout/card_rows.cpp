#include "views/drawing/layout/card_rows.h"

#include "core/formats/text/text.h"
#include "core/ir/elements.h"
#include "core/ops/parameters.h"
#include "views/drawing/words.h"

#include <QStringList>

#include <algorithm>

namespace gs::views {
namespace {

/// A NotableAttribute gets a row on the card, unless it has its usual value.
struct NotableAttribute {
    std::string_view name;
    const char* label;
    const char* usual = "";
    /// The row shows this attribute too, as in "2×2".
    std::string_view across;
};

constexpr auto notableAttributes = std::to_array<NotableAttribute>({
    {"filter_height", "window", "", "filter_width"},
    {"ksize", "window"},
    {"kernel_shape", "window", "[1, 1]"},
    {"stride_h", "stride", "1×1", "stride_w"},
    {"strides", "strides", "[1, 1, 1, 1]"},
    {"dilation_h_factor", "dilation", "1×1", "dilation_w_factor"},
    {"padding", "padding", "same"},
    {"pads", "pads", "[0, 0, 0, 0]"},
    {"auto_pad", "padding", "notset"},
    {"group", "groups", "1"},
    {"perm", "perm"},
    {"axes", "axes"},
    {"to", "to"},
    {"direction", "direction", "forward"},
    {"axis", "axis"},
    {"num_splits", "parts"},
    {"keep_dims", "keep dims", "false"},
    {"block_size", "block"},
    {"alpha", "alpha"},
    {"beta", "beta", "1"},
    {"adj_x", "adj x", "false"},
    {"adj_y", "adj y", "false"},
    {"transpose_a", "transpose a", "false"},
    {"transpose_b", "transpose b", "false"},
    {"align_corners", "align corners", "false"},
    {"half_pixel_centers", "half pixel", "false"},
    {"cell_clip", "cell clip", "0"},
    {"time_major", "time major", "false"},
});

const FieldSpec* fieldNamed(const Node& node, std::string_view name) {
    const TableSpec* options = info(node.op).options;
    if (!options)
        return nullptr;
    const auto field = std::ranges::find(options->fields, name, &FieldSpec::name);
    return field == options->fields.end() ? nullptr : &*field;
}

/// The result is empty if the operator has no such attribute.
QString attributeLabel(const Overlay& view, const Node& node, std::string_view name) {
    const FieldSpec* field = fieldNamed(node, name);
    if (!field)
        return {};
    const std::optional<Attribute> value = attributeIn(node, *field);
    if (!value || value->as<GraphId>())
        return {};
    if (const auto* number = value->as<float>())
        return QString::number(*number, 'g', 4);
    return qtName(text::toString(view, *value), 40).toLower();
}

QString attributeLabel(const Overlay& view, const Node& node, const NotableAttribute& notable) {
    const QString first = attributeLabel(view, node, notable.name);
    return first.isEmpty() || notable.across.empty() ? first : first + "×" + attributeLabel(view, node, notable.across);
}

bool isNotable(std::string_view name) {
    return std::ranges::any_of(notableAttributes, [&](const NotableAttribute& notable) {
        return notable.name == name || notable.across == name;
    });
}

} // namespace

bool isShownByValue(const Value& value) {
    const bool isFlat = value.type.shape && (value.type.shape->size() <= 2 || elementCount(*value.type.shape) == 1);
    if (!value.data || !isFlat || !holdsNumbers(value.type.element) || !value.quantization.scale.empty() ||
        value.isEncoded())
        return false;
    const std::int64_t mostElements = isFloat(value.type.element) ? 4 : 8;
    return elementCount(*value.type.shape).value_or(mostElements + 1) <= mostElements;
}

QString constantLabel(const Value& value) {
    if (isShownByValue(value)) {
        constexpr qsizetype mostLetters = 26;
        const auto count = static_cast<std::size_t>(*elementCount(*value.type.shape));
        const int digits = !isFloat(value.type.element) ? 10 : count == 1 ? 4 : 3;
        QStringList numbers;
        for (std::size_t index = 0; index < count; ++index)
            numbers.append(QString::number(toDouble(numberAt(value.type.element, *value.data, index)), 'g', digits));
        QString label = value.type.shape->empty() ? numbers[0] : '[' + numbers.join(", ") + ']';
        if (label.size() <= mostLetters)
            return label;
    }
    const QString type = value.type.element == ElementType::Float32 ? "" : qt(info(value.type.element).name) + ' ';
    return (value.isVariable ? "state " : "") + type + "⟨" + shapeLabel(value.type) + "⟩";
}

std::vector<Card::Row> attributeRowsOf(const Overlay& view, const Node& node, const Node* counterpart) {
    std::vector<Card::Row> rows;
    for (const NotableAttribute& notable : notableAttributes) {
        const QString value = attributeLabel(view, node, notable);
        const bool isChanged = counterpart && attributeLabel(view, *counterpart, notable) != value;
        if (!value.isEmpty() && (value != notable.usual || isChanged))
            rows.push_back({notable.label, value, isChanged});
    }
    if (!counterpart || !info(node.op).options)
        return rows;
    for (const FieldSpec& field : info(node.op).options->fields) {
        const QString value = attributeLabel(view, node, field.name);
        // The footer has the activation.
        if (!isNotable(field.name) && field.name != attr::activation.name &&
            attributeLabel(view, *counterpart, field.name) != value)
            rows.push_back({qt(field.name).replace('_', ' '), value, true});
    }
    return rows;
}

} // namespace gs::views
