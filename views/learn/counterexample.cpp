#include "views/learn/counterexample.h"

#include "core/ir/elements.h"
#include "views/drawing/theme.h"
#include "views/drawing/words.h"

namespace gs::views {
namespace {

constexpr std::size_t columnCount = 4;

/// The element of the tensor that broadcasting pairs with this one of the result, if it can.
std::optional<std::size_t> pairedWith(std::size_t index, const Shape& result, const Shape& shape) {
    if (shape.size() > result.size())
        return std::nullopt;
    std::size_t paired = 0;
    for (std::size_t back = 1, stride = 1; back <= shape.size(); stride *= shape[shape.size() - back++]) {
        const auto size = static_cast<std::size_t>(result[result.size() - back]);
        if (const Dim own = shape[shape.size() - back]; own != 1 && std::cmp_not_equal(own, size))
            return std::nullopt;
        paired += index % size % shape[shape.size() - back] * stride;
        index /= size;
    }
    return paired;
}

class Columns {
public:
    explicit Columns(const Difference& difference)
        : _difference(difference), _count(std::min(columnCount, difference.before.count())),
          _first(std::min(difference.index / columnCount * columnCount, difference.before.count() - _count)) {}

    QString heading() const {
        return row(
            "", [&](std::size_t index) { return qt(positionOf(index, _difference.before.shape())); }, theme().muted);
    }

    /// A tensor that does not line up with the result shows its first elements.
    QString rowOf(const QString& label, const Tensor& tensor) const {
        const bool linesUp = pairedWith(0, _difference.before.shape(), tensor.shape()).has_value();
        return row(
            label + (linesUp ? "" : " begins"),
            [&](std::size_t index) {
                const std::size_t own =
                    pairedWith(index, _difference.before.shape(), tensor.shape()).value_or(index - _first);
                return own < tensor.count() && holdsNumbers(tensor.type.element)
                           ? QString::number(toDouble(numberAt(tensor.type.element, tensor.data, own)), 'g', 4)
                                 .replace('-', "−")
                           : QString();
            },
            theme().text);
    }

private:
    QString row(const QString& label, const std::function<QString(std::size_t)>& textAt, const QColor& colour) const {
        QString html = "<tr><td style='color:" + theme().muted.name() + "'>" + label.toHtmlEscaped() + "</td>";
        for (std::size_t index = _first; index < _first + _count; ++index)
            html += QString("<td align=right style='color:%1' %2>%3</td>")
                        .arg(colour.name(), index == _difference.index ? "bgcolor=" + theme().removed.pale.name() : "",
                             textAt(index));
        return html + "</tr>";
    }

    const Difference& _difference;
    std::size_t _count;
    std::size_t _first;
};

} // namespace

QString counterexampleOf(const Model& before, const Step& step) {
    constexpr std::size_t mostOperands = 5;
    if (!step.verdict.difference)
        return {};
    const Difference& difference = *step.verdict.difference;
    std::map<ValueId, Tensor> operands = difference.inputs;
    for (const NodeId id : step.footprint.relied)
        for (const ValueId operand : before[id].operands)
            if (operand && before[operand].isPlainConstant() && holdsNumbers(before[operand].type.element) &&
                operands.size() < mostOperands)
                operands.emplace(operand, tensorOf(before[operand]));
    const Columns columns(difference);
    QString rows = columns.heading();
    for (const auto& [id, tensor] : operands)
        rows += columns.rowOf(qtName(before[id].name, 14), tensor);
    const QString result = qtName(difference.name, 14);
    return "<table width=100% cellspacing=0 cellpadding=2>" + rows +
           columns.rowOf(result + " before", difference.before) + columns.rowOf(result + " after", difference.after) +
           "</table>";
}

} // namespace gs::views
