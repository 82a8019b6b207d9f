#include "views/drawing/layout/cards.h"

#include "core/ops/parameters.h"
#include "views/drawing/layout/card_rows.h"
#include "views/drawing/layout/metrics.h"
#include "views/drawing/words.h"

#include <algorithm>
#include <cmath>

#include <QStringList>

namespace gs::views {
namespace {

std::string_view partNameOf(Op unrolled) {
    if (unrolled == Op::While)
        return "iteration";
    return unrolled == Op::BidirectionalSequenceLSTM || unrolled == Op::BidirectionalSequenceRNN ? "cell" : "timestep";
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

void CardMaker::appendType(const TensorType& type) {
    appendRaw(_key, type.element);
    appendRaw(_key, type.shape ? std::ssize(*type.shape) : -1);
    if (type.shape)
        for (const Dim dim : *type.shape)
            appendRaw(_key, dim);
}

/// Cards show no other kinds of attribute.
void CardMaker::appendAttributes(const Record& attributes) {
    for (const auto& [name, value] : attributes) {
        _key += name;
        if (const auto* flag = value.as<bool>())
            appendRaw(_key, *flag);
        if (const auto* integer = value.as<std::int64_t>())
            appendRaw(_key, *integer);
        if (const auto* real = value.as<float>())
            appendRaw(_key, *real);
        if (const auto* symbol = value.as<Symbol>())
            _key += symbol->name;
        if (const auto* integers = value.as<Ints>())
            for (const std::int64_t item : *integers)
                appendRaw(_key, item);
    }
}

CardId CardMaker::forOperator(const Overlay& view, const Node& node, std::span<const std::size_t> listed,
                              const Counterpart& counterpart) {
    if (counterpart.node)
        return measureAndAddCard(writeOperator(view, node, listed, counterpart));
    _key.clear();
    appendRaw(_key, node.op);
    appendRaw(_key, listed.size());
    for (const std::size_t operand : listed) {
        const Value& value = view[node.operands[operand]];
        appendRaw(_key, operand);
        appendRaw(_key, value.isVariable);
        appendType(value.type);
        if (isShownByValue(value))
            _key += value.data->view();
    }
    appendAttributes(node.attributes);
    _key += node.customCode;
    CardId& known = _cards[_key];
    if (!known)
        known = measureAndAddCard(writeOperator(view, node, listed, counterpart));
    return known;
}

Card CardMaker::writeOperator(const Overlay& view, const Node& node, std::span<const std::size_t> listed,
                              const Counterpart& counterpart) const {
    const auto isChanged = [&](std::size_t operand) {
        return counterpart.earlier &&
               (operand >= counterpart.node->operands.size() ||
                counterpart.earlier->find(counterpart.node->operands[operand]) != view.find(node.operands[operand]));
    };
    Card card{Card::Kind::Operator, info(node.op).family, qt(titleOf(node))};
    if (_subject.names)
        card.rows.emplace_back();

    constexpr std::size_t mostRows = 7;
    const std::size_t rowCount = listed.size() > mostRows ? mostRows - 1 : listed.size();
    for (const std::size_t operand : listed.first(rowCount))
        card.rows.push_back({qt(parameterName(info(node.op).operands, operand)),
                             constantLabel(view[node.operands[operand]]), isChanged(operand), operand});
    if (const auto rest = listed.subspan(rowCount); !rest.empty())
        card.rows.push_back({QString("and %1 more").arg(rest.size()), {}, std::ranges::any_of(rest, isChanged)});
    std::ranges::move(attributeRowsOf(view, node, counterpart.node), std::back_inserter(card.rows));
    for (Card::Row& row : card.rows) {
        row.isChanged = row.isChanged && counterpart.earlier;
        if (row.isChanged)
            row.label.prepend("~ ");
    }
    if (const Activation activation = fusedActivationOf(node); activation != Activation::None)
        card.footer = capitalizeText(qt(toString(activation)).toLower());
    return card;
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
    card.isContext = block.isAside && tally.added + tally.removed + tally.changed == 0;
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
    const qreal besideTitle =
        (card.kind == Card::Kind::Operator ? 0 : 16) + (_subject.hasRoomForFigures && !isPort ? figureWidth : 0);
    const qreal narrowest = isPort ? 64 : _subject.names ? 184 : narrowestCard;
    constexpr qreal columnGap = 16;
    qreal width = widthOf(card.title, titleType) + besideTitle;
    // The width has room for the mark of a change, so that the card is as wide on both sides of a step.
    for (const Card::Row& row : card.rows)
        width = std::max(width, widthOf(row.isChanged || !row.operand ? row.label : "~ " + row.label, Type::Row) +
                                    columnGap + widthOf(row.value, Type::Row));
    card.size = {std::clamp(std::ceil(width / 4) * 4 + 2 * padding, narrowest, widestCard),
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
    appendType(type);
    LabelId& known = _labels[_key];
    if (!known) {
        const QString text = metrics::elideText(typeLabel(type), metrics::Type::Label, metrics::widestCard);
        known = _diagram.labels.add({text, metrics::widthOf(text, metrics::Type::Label)});
    }
    return known;
}

LabelId CardMaker::forTensors(std::size_t count) {
    const QString text = qt(formatCount(count, "tensor"));
    return _diagram.labels.add({text, metrics::widthOf(text, metrics::Type::Label)});
}

} // namespace gs::views
