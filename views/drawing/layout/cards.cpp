#include "views/drawing/layout/cards.h"

#include "core/ir/elements.h"
#include "core/ops/parameters.h"
#include "views/drawing/layout/metrics.h"
#include "views/drawing/words.h"

#include <algorithm>
#include <cmath>

#include <QStringList>

namespace gs::views {
namespace {

/// There is a result only for a constant that is one plain number.
std::optional<double> onlyNumberOf(const Value& value) {
    if (!value.data || !value.type.shape || elementCount(*value.type.shape) != 1 || !holdsNumbers(value.type.element) ||
        !value.quantization.scale.empty() || value.isEncoded())
        return std::nullopt;
    return toDouble(numberAt(value.type.element, *value.data, 0));
}

std::string_view partNameOf(Op unrolled) {
    if (unrolled == Op::While)
        return "iteration";
    return unrolled == Op::BidirectionalSequenceLSTM || unrolled == Op::BidirectionalSequenceRNN ? "cell" : "timestep";
}

QString rowValue(const Value& value) {
    if (const auto number = onlyNumberOf(value))
        return "= " + QString::number(*number, 'g', 4);
    return (value.isVariable ? "state " : "") + shapeLabel(value.type);
}

} // namespace

bool unpacksWeights(const Model& model, NodeId id) {
    const Node& node = model[id];
    if ((node.op != Op::Dequantize && node.op != Op::Densify) || node.operands.size() != 1 || !node.operands[0] ||
        node.results.size() != 1 || model.isPort(node.results[0]))
        return false;
    const NodeId source = model.producer(node.operands[0]);
    return model[node.operands[0]].data ||
           (node.op == Op::Dequantize && source && model[source].op == Op::Densify && unpacksWeights(model, source));
}

void CardMaker::appendShape(const TensorType& type) {
    appendRaw(_key, type.shape ? std::ssize(*type.shape) : -1);
    if (type.shape)
        for (const Dim dim : *type.shape)
            appendRaw(_key, dim);
}

CardId CardMaker::forOperator(const Overlay& view, const Node& node, std::span<const std::size_t> listed,
                              const Node* earlier) {
    const auto isChanged = [&](std::size_t operand) {
        return earlier && (operand >= earlier->operands.size() || earlier->operands[operand] != node.operands[operand]);
    };
    const Activation activation = node.attributes.empty() ? Activation::None : fusedActivationOf(node);
    _key.clear();
    appendRaw(_key, node.op);
    appendRaw(_key, activation);
    appendRaw(_key, listed.size());
    for (const std::size_t operand : listed) {
        const Value& value = view[node.operands[operand]];
        const std::optional<double> number = onlyNumberOf(value);
        appendRaw(_key, operand);
        appendRaw(_key, std::array{isChanged(operand), value.isVariable, number.has_value()});
        if (number)
            appendRaw(_key, *number);
        else
            appendShape(value.type);
    }
    _key += node.customCode;
    CardId& known = _cards[_key];
    if (known)
        return known;

    constexpr std::size_t mostRows = 7;
    Card card{Card::Kind::Operator, info(node.op).family, qt(titleOf(node))};
    const std::size_t rowCount = listed.size() > mostRows ? mostRows - 1 : listed.size();
    for (const std::size_t operand : listed.first(rowCount))
        card.rows.push_back({(isChanged(operand) ? "~ " : "") + qt(parameterName(info(node.op).operands, operand)),
                             rowValue(view[node.operands[operand]]), isChanged(operand), operand});
    if (const auto rest = listed.subspan(card.rows.size()); !rest.empty())
        card.rows.push_back({QString("and %1 more").arg(rest.size()), {}, std::ranges::any_of(rest, isChanged)});
    if (activation != Activation::None)
        card.footer = capitalizeText(qt(toString(activation)).toLower());
    known = measureAndAddCard(std::move(card));
    return known;
}

CardId CardMaker::forPort(const Value& value, bool isInput) {
    const char* const standIn = isInput ? "Input" : "Output";
    return measureAndAddCard(
        {.kind = Card::Kind::Port, .title = value.name.empty() ? standIn : qtName(value.name, 60)});
}

CardId CardMaker::forBlock(const Block& block, Family family, std::size_t operators, const Tally& tally) {
    Card card{Card::Kind::Block, family, qtName(block.label, 60), {{qt(formatCount(operators, "operator"))}}};
    if (block.parts > 0)
        card.rows.insert(card.rows.begin(), {qt(formatCount(block.parts, partNameOf(block.origin->op)))});
    QStringList counts;
    for (const auto& [sign, count] : {std::pair("+", tally.added), {"−", tally.removed}, {"~", tally.changed}})
        if (count > 0)
            counts.append(sign + QString::number(count));
    if (!counts.empty())
        card.rows.push_back({"inside", counts.join("  "), true});
    return measureAndAddCard(std::move(card));
}

CardId CardMaker::measureAndAddCard(Card card) {
    using namespace metrics;
    const bool isPort = card.kind == Card::Kind::Port;
    const Type titleType = isPort ? Type::Row : Type::Title;
    // A port has round ends, and a block a sign beside its title.
    const qreal besideTitle = card.kind == Card::Kind::Operator ? 0 : 16;
    constexpr qreal columnGap = 16;
    qreal width = widthOf(card.title, titleType) + besideTitle;
    // The width has room for the mark of a change, so that the card is as wide on both sides of a step.
    for (const Card::Row& row : card.rows)
        width = std::max(width, widthOf(row.isChanged || !row.operand ? row.label : "~ " + row.label, Type::Row) +
                                    columnGap + widthOf(row.value, Type::Row));
    card.size = {std::clamp(std::ceil(width / 4) * 4 + 2 * padding, isPort ? 64 : narrowestCard, widestCard),
                 headerHeight + bodyHeight(card.rows.size()) + (card.footer.isEmpty() ? 0 : footerHeight)};

    const qreal room = card.size.width() - 2 * padding;
    card.title = elideText(card.title, titleType, room - besideTitle);
    for (Card::Row& row : card.rows) {
        row.label =
            elideText(row.label, Type::Row, std::max(room / 2, room - columnGap - widthOf(row.value, Type::Row)));
        row.value = elideText(row.value, Type::Row, room - columnGap / 2 - widthOf(row.label, Type::Row));
    }
    return _diagram.cards.add(std::move(card));
}

LabelId CardMaker::forShape(const TensorType& type) {
    _key.clear();
    appendShape(type);
    LabelId& known = _labels[_key];
    if (!known) {
        const QString text = metrics::elideText(shapeLabel(type), metrics::Type::Label, metrics::widestCard);
        known = _diagram.labels.add({text, metrics::widthOf(text, metrics::Type::Label)});
    }
    return known;
}

LabelId CardMaker::forTensors(std::size_t count) {
    const QString text = qt(formatCount(count, "tensor"));
    return _diagram.labels.add({text, metrics::widthOf(text, metrics::Type::Label)});
}

} // namespace gs::views
