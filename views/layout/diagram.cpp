#include "views/layout/diagram.h"

#include "core/ir/elements.h"
#include "core/ops/attributes.h"
#include "views/layout/metrics.h"
#include "views/words.h"

#include <QFontMetricsF>
#include <QHash>

#include <algorithm>

namespace gs::views {
namespace {

class Ruler {
public:
    explicit Ruler(const QFont& font) : _metrics(font) {}

    qreal operator()(const QString& text) {
        const auto known = _widths.constFind(text);
        return known != _widths.constEnd() ? *known : *_widths.insert(text, _metrics.horizontalAdvance(text));
    }

private:
    QFontMetricsF _metrics;
    QHash<QString, qreal> _widths;
};

/// A graph on one side of the patch.
struct GraphSide {
    Side side;
    Overlay view;
    const Graph* graph;
    /// The box that gives each value, and which of its results that is.
    std::unordered_map<ValueId, std::pair<std::size_t, std::size_t>> sources;
};

class DiagramMaker {
public:
    DiagramMaker(const Model& model, GraphId graph, const Patch& patch, Sides sides)
        : _model(model), _graph(graph), _patch(patch) {
        const Graph* before = &model[graph];
        for (const Change<Graph>& change : patch.graphs)
            before = change.id == graph ? change.before.get() : before;
        if (sides == Sides::Both)
            _sides.push_back({Side::Before, Overlay(model, patch, Side::Before), before, {}});
        _sides.push_back({Side::After, Overlay(model), &model[graph], {}});
        for (const Change<Node>& change : patch.nodes)
            _touched.insert(change.id);
    }

    Diagram run() {
        for (GraphSide& side : _sides)
            for (const ValueId input : side.graph ? side.graph->inputs : std::vector<ValueId>())
                side.sources[input] = {addPort(_inputs, side, input), 0};
        for (const NodeId id : nodesInOrder())
            addNode(id);
        for (const GraphSide& side : _sides)
            addLinks(side);
        finishMarks();
        for (Box& box : _diagram.boxes)
            for (const auto& card : {box.before, box.after})
                box.frame.setSize(box.frame.size().expandedTo(card ? sizeOf(*card) : QSizeF()));
        return std::move(_diagram);
    }

private:
    std::vector<NodeId> nodesInOrder() const {
        std::set<std::pair<Order, NodeId>> nodes;
        for (const NodeId id : _model.nodesOf(_graph))
            nodes.emplace(_model[id].order, id);
        for (const Change<Node>& change : _patch.nodes)
            if (!change.after && change.before->graph == _graph && _sides.size() > 1)
                nodes.emplace(change.before->order, change.id);
        std::vector<NodeId> ids;
        ids.reserve(nodes.size());
        for (const auto& entry : nodes)
            ids.push_back(entry.second);
        return ids;
    }

    /// A node that only unpacks stored weights is shown as those weights, unless the step is about it.
    bool standsForWeights(NodeId id) const {
        if (!id || _touched.contains(id))
            return false;
        const Node& node = _model[id];
        if ((node.op != Op::Dequantize && node.op != Op::Densify) || node.operands.size() != 1 || !node.operands[0] ||
            node.results.size() != 1 || _model.isPort(node.results[0]))
            return false;
        const NodeId source = _model.producer(node.operands[0]);
        return _model[node.operands[0]].data ||
               (node.op == Op::Dequantize && source && _model[source].op == Op::Densify && standsForWeights(source));
    }

    bool isListed(const Overlay& view, ValueId id) const {
        return id &&
               (view[id].data || view[id].isVariable || (_model.find(id) && standsForWeights(_model.producer(id))));
    }

    static QString rowValue(const Value& value) {
        if (value.isPlainConstant() && holdsNumbers(value.type.element) && elementCount(*value.type.shape) == 1 &&
            value.quantization.scale.empty())
            return QString::number(toDouble(numberAt(value.type.element, *value.data, 0)), 'g', 4).prepend("= ");
        return (value.isVariable ? "state " : "") + shapeLabel(value.type);
    }

    Card cardOf(const Overlay& view, const Node& node, const Node* other) const {
        constexpr std::size_t mostRows = 7;
        Card card{
            info(node.op).family, qt(titleOf(node)), {}, {}, qt(titleOf(node)) + '\n' + qtName(nameOf(view, node))};
        for (std::size_t index = 0; index < node.operands.size(); ++index)
            if (const ValueId id = node.operands[index]; isListed(view, id))
                card.rows.push_back({qt(parameterName(info(node.op).operands, index)), rowValue(view[id]),
                                     other && (index >= other->operands.size() || other->operands[index] != id)});
        if (const std::size_t count = card.rows.size(); count > mostRows) {
            card.rows.resize(mostRows - 1);
            card.rows.push_back({QString("and %1 more").arg(count - card.rows.size()), {}, false});
        }
        if (const Activation activation = get(node, attr::activation); activation != Activation::None)
            card.footer = capitalized(qt(toString(activation)).toLower());
        return card;
    }

    void addNode(NodeId id) {
        if (standsForWeights(id))
            return;
        Box box{.node = id};
        const Shared<Node>& before = _sides.front().view.find(id);
        const Shared<Node>& after = _sides.back().view.find(id);
        for (GraphSide& side : _sides) {
            const Shared<Node>& node = side.view.find(id);
            if (!node)
                continue;
            (side.side == Side::Before ? box.before : box.after) =
                node == before && side.side == Side::After && box.before
                    ? *box.before
                    : cardOf(side.view, *node, side.side == Side::After ? before.get() : nullptr);
            for (std::size_t index = 0; index < node->results.size(); ++index)
                side.sources[node->results[index]] = {_diagram.boxes.size(), index};
        }
        const bool hasNewRow = box.after && std::ranges::any_of(box.after->rows, &Card::Row::isChanged);
        if (before && after && (hasNewRow || before->op != after->op || before->attributes != after->attributes))
            box.mark = Mark::Changed;
        box.isInvolved = _touched.contains(id);
        _diagram.boxes.push_back(std::move(box));
    }

    std::size_t addPort(std::map<ValueId, std::size_t>& ports, const GraphSide& side, ValueId id) {
        const auto [entry, isNew] = ports.try_emplace(id, _diagram.boxes.size());
        if (isNew)
            _diagram.boxes.push_back({.port = id});
        const Value& value = side.view[id];
        const QString kind = &ports == &_inputs ? "Input" : "Output";
        Box& box = _diagram.boxes[entry->second];
        (side.side == Side::Before ? box.before : box.after) =
            Card{std::nullopt,
                 value.name.empty() ? kind : qtName(value.name, 60),
                 {},
                 {},
                 kind + ' ' + qt(toString(value.type)) + '\n' + qtName(value.name)};
        return entry->second;
    }

    void addLinks(const GraphSide& side) {
        const auto link = [&](ValueId value, std::size_t to) {
            const auto source = side.sources.find(value);
            if (source == side.sources.end())
                return;
            const auto [from, result] = source->second;
            const QString label = shapeLabel(side.view[value].type);
            const auto [entry, isNew] = _links.try_emplace({from, result, to}, _diagram.links.size());
            if (isNew)
                _diagram.links.push_back({from, to, result, side.side == Side::Before ? Mark::Removed : Mark::Added});
            Link& known = _diagram.links[entry->second];
            known.mark =
                side.side == Side::After && (known.mark != Mark::Added || _sides.size() == 1) ? Mark::None : known.mark;
            known.label = label;
            known.labelWidth = _labelWidth(label);
        };
        for (std::size_t index = 0; index < _diagram.boxes.size(); ++index)
            if (const Shared<Node>& node = side.view.find(_diagram.boxes[index].node))
                for (const ValueId operand : node->operands)
                    link(operand, index);
        for (const ValueId output : side.graph ? side.graph->outputs : std::vector<ValueId>())
            link(output, addPort(_outputs, side, output));
    }

    void finishMarks() {
        std::set<ValueId> changedValues;
        for (const Change<Value>& change : _patch.values)
            if (change.before && change.after)
                changedValues.insert(change.id);
        for (Box& box : _diagram.boxes) {
            const auto isChanged = [&](ValueId id) { return changedValues.contains(id); };
            const Shared<Node>& node = _model.find(box.node);
            box.isInvolved |= node && (std::ranges::any_of(node->results, isChanged) ||
                                       std::ranges::any_of(node->operands, isChanged));
            if (_sides.size() > 1 && (!box.before || !box.after))
                box.mark = box.before ? Mark::Removed : Mark::Added;
            else if (_sides.size() > 1 && node && std::ranges::any_of(node->results, isChanged))
                box.mark = Mark::Changed;
        }
        for (const Link& link : _diagram.links)
            for (const std::size_t end : {link.from, link.to})
                _diagram.boxes[end].isInvolved |= link.mark != Mark::None;
    }

    QSizeF sizeOf(const Card& card) {
        using namespace metrics;
        qreal width = _titleWidth(card.title) + (card.family ? 0 : padding);
        for (const Card::Row& row : card.rows)
            width = std::max(width, _rowWidth("~ " + row.label) + 16 + _rowWidth(row.value));
        return {std::clamp(std::ceil(width / 4) * 4 + 2 * padding, card.family ? narrowestCard : 64, widestCard),
                headerHeight + bodyHeight(card.rows.size()) + (card.footer.isEmpty() ? 0 : footerHeight)};
    }

    const Model& _model;
    GraphId _graph;
    const Patch& _patch;
    std::vector<GraphSide> _sides;
    std::set<NodeId> _touched;
    std::map<ValueId, std::size_t> _inputs;
    std::map<ValueId, std::size_t> _outputs;
    std::map<std::array<std::size_t, 3>, std::size_t> _links;
    Ruler _titleWidth{metrics::titleFont()};
    Ruler _rowWidth{metrics::rowFont()};
    Ruler _labelWidth{metrics::labelFont()};
    Diagram _diagram;
};

} // namespace

Diagram makeDiagram(const Model& model, GraphId graph, const Patch& patch, Sides sides) {
    return DiagramMaker(model, graph, patch, sides).run();
}

} // namespace gs::views
