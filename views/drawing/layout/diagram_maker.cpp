// This file makes the boxes and links of a diagram.
#include "views/drawing/layout/cards.h"

#include <algorithm>

namespace gs::views {
namespace {

struct Source {
    BoxId box;
    std::uint32_t result = 0;
};

/// A graph on one side of the patch.
struct GraphSide {
    Side side;
    Overlay view;
    const Graph* graph;
    Indexed<ValueId, Source> sources;
};

/// A Reading is one operand on one side of the patch. Readings with the same ends become one link.
struct Reading {
    Source source;
    std::uint32_t operand = 0;
    ValueId value;
    Side side = Side::After;
};

/// What the operators of a folded block add up to.
struct BlockContents {
    BoxId box;
    std::size_t before = 0;
    std::size_t after = 0;
    Tally tally;
    Family family = Family::Opaque;
};

class DiagramMaker {
public:
    explicit DiagramMaker(const Subject& subject)
        : _subject(subject), _model(subject.model), _earlier(_model, subject.patch, Side::Before),
          _isTouched(_model.nextNodeId().index()), _isRedefined(_model.nextValueId().index()) {
        const Graph* before = &_model[subject.graph];
        for (const Change<Graph>& change : subject.patch.graphs)
            if (change.id == subject.graph)
                before = change.before.get();
        const Indexed<ValueId, Source> sources(_model.nextValueId().index());
        if (subject.sides == Sides::Both)
            _sides.push_back({Side::Before, _earlier, before, sources});
        _sides.push_back({Side::After, Overlay(_model), &_model[subject.graph], sources});
        for (const Change<Node>& change : subject.patch.nodes)
            _isTouched[change.id] = true;
        for (const Change<Value>& change : subject.patch.values)
            _isRedefined[change.id] = change.before && change.after;
        _diagram.graph = subject.graph;
        _diagram.hasBothSides = subject.sides == Sides::Both;
        _diagram.isExcerpt = subject.excerpt != nullptr;
        _diagram.names = subject.names;
        _diagram.boxOfNode.resize(_model.nextNodeId().index());
    }

    Diagram run() {
        const std::vector<NamedNode> nodes = nodesInOrder();
        makeOutline(nodes);
        _diagram.boxes.reserve(nodes.size());
        findReplacements();
        for (GraphSide* side : sidesShownFirst())
            if (side->graph)
                for (const ValueId input : side->graph->inputs)
                    side->sources[input] = {addPort(_inputs, *side, input), 0};
        for (const NamedNode& node : nodes)
            addNode(node.id);
        placeWeights();
        finishBlocks();
        addLinks(nodes);
        finishBoxes();
        return std::move(_diagram);
    }

private:
    bool isShown(Side side) const { return _subject.only.value_or(side) == side; }

    /// A side that is not shown only tells what is new on the other, and makes no boxes.
    std::vector<GraphSide*> sidesShownFirst() {
        std::vector<GraphSide*> sides{&_sides.front()};
        if (_sides.size() > 1)
            sides.insert(isShown(Side::Before) ? sides.end() : sides.begin(), &_sides.back());
        return sides;
    }

    /// A node that unpacks weights is shown as those weights, unless the step touches it.
    bool standsForWeights(NodeId id) const { return id && !_isTouched[id] && unpacksWeights(_model, id); }

    /// The list includes removed nodes, since a folded block counts them in any case.
    std::vector<NamedNode> nodesInOrder() const {
        std::vector<std::pair<Order, NodeId>> keys;
        for (const NodeId id : _model.nodesOf(_subject.graph))
            if (!standsForWeights(id) && (isShown(Side::After) || !_isTouched[id] || _earlier.find(id)))
                keys.emplace_back(_model[id].order, id);
        for (const Change<Node>& change : _subject.patch.nodes)
            if (!change.after && change.before->graph == _subject.graph && isShown(Side::Before))
                keys.emplace_back(change.before->order, change.id);
        if (!std::ranges::is_sorted(keys))
            std::ranges::sort(keys);
        std::vector<NamedNode> nodes;
        nodes.reserve(keys.size());
        for (const auto& [order, id] : keys) {
            const Shared<Value>& namesake = namesakeOf(id);
            nodes.push_back({id, namesake ? std::string_view(namesake->name) : ""});
        }
        return nodes;
    }

    const Shared<Value>& namesakeOf(NodeId id) const {
        const Node& node = _model.find(id) ? _model[id] : _earlier[id];
        const ValueId result = node.results.empty() ? ValueId() : node.results[0];
        return _model.find(id) ? _model.find(result) : _earlier.find(result);
    }

    void makeOutline(std::span<const NamedNode> nodes) {
        std::vector<NodeId> wanted;
        for (const Change<Node>& change : _subject.patch.nodes)
            if (_subject.opensForPatch && _diagram.hasBothSides && markOf(change.id) != Mark::None)
                wanted.push_back(change.id);
        _diagram.outline = outlineOf(nodes, _subject.unrollings);
        fold(_diagram.outline, _subject.folding, wanted);
        if (_subject.excerpt)
            setAside(_diagram.outline, nodes, *_subject.excerpt);
        _contents.resize(_diagram.outline.blocks.size());
    }

    void findReplacements() {
        if (!_subject.joinsReplacements || !_diagram.hasBothSides || _subject.only)
            return;
        for (const auto& [added, removed] : replacementsIn(_subject.patch)) {
            if (!_diagram.outline.foldedAround(added) && !_diagram.outline.foldedAround(removed)) {
                _partners[added] = removed;
                _partners[removed] = added;
            }
        }
    }

    bool isListed(const Overlay& view, ValueId id) const {
        if (!id)
            return false;
        const Value& value = view[id];
        return value.data || value.isVariable || (_model.find(id) && standsForWeights(_model.producer(id)));
    }

    bool hasRedefined(std::span<const ValueId> values) const {
        return std::ranges::any_of(values, [&](ValueId id) { return _isRedefined.valueAt(id); });
    }

    Mark markOf(NodeId id) const {
        const Shared<Node>& after = _model.find(id);
        const Shared<Node>& before = _isTouched[id] ? _earlier.find(id) : after;
        if (!before || !after)
            return before ? Mark::Removed : Mark::Added;
        bool isChanged = hasRedefined(after->results) ||
                         (before != after && (before->op != after->op || before->attributes != after->attributes));
        for (std::size_t index = 0; index < after->operands.size(); ++index)
            if (const ValueId operand = after->operands[index];
                index >= before->operands.size() || before->operands[index] != operand || _isRedefined.valueAt(operand))
                isChanged |= isListed(_sides.back().view, operand);
        return isChanged ? Mark::Changed : Mark::None;
    }

    CardId cardOf(const Overlay& view, const Node& node, const Counterpart& counterpart) {
        _listed.clear();
        for (std::size_t index = 0; index < node.operands.size(); ++index)
            if (isListed(view, node.operands[index]))
                _listed.push_back(index);
        return _cards.forOperator(view, node, _listed, counterpart);
    }

    const Node* nodeOn(const GraphSide& side, NodeId id) const {
        return (_isTouched[id] ? side.view.find(id) : _model.find(id)).get();
    }

    void addNode(NodeId id) {
        const Mark mark = markOf(id);
        const BlockId folded = _diagram.outline.foldedAround(id);
        if (!folded && mark == Mark::Removed && !_diagram.hasBothSides)
            return;
        const BoxId boxId = folded ? addToBlock(folded, id, mark) : addOperator(id, mark);
        _diagram.boxOfNode[id] = boxId;
        _diagram.boxes[boxId].isInvolved |= _isTouched[id] || mark != Mark::None || hasRedefined(_model[id].operands);
        for (GraphSide& side : _sides)
            if (const Node* node = nodeOn(side, id))
                for (std::uint32_t index = 0; index < node->results.size(); ++index)
                    side.sources[node->results[index]] = {boxId, folded ? 0 : index};
    }

    BoxId addOperator(NodeId id, Mark mark) {
        if (const auto partner = _isTouched[id] ? _partners.find(id) : _partners.end(); partner != _partners.end())
            return mark == Mark::Added ? addReplacement(id, partner->second) : addReplacement(partner->second, id);
        Box box{.node = id, .mark = _diagram.hasBothSides ? mark : Mark::None, .namesake = namesakeOf(id)};
        const Node* before = _diagram.hasBothSides ? nodeOn(_sides.front(), id) : nullptr;
        const Node* after = _model.find(id).get();
        const bool isChanged = before && mark == Mark::Changed;
        if (after)
            box.after = cardOf(_sides.back().view, *after, isChanged ? Counterpart{before, &_earlier} : Counterpart());
        if (before)
            box.before = before == after && mark == Mark::None
                             ? box.after
                             : cardOf(_earlier, *before, {isChanged ? after : nullptr});
        return _diagram.boxes.add(std::move(box));
    }

    /// Whichever of the two nodes comes first makes the box.
    BoxId addReplacement(NodeId added, NodeId removed) {
        for (const NodeId id : {added, removed})
            if (_diagram.boxOfNode[id])
                return _diagram.boxOfNode[id];
        return _diagram.boxes.add({.node = added,
                                   .before = cardOf(_earlier, _earlier[removed], {}),
                                   .after = cardOf(_sides.back().view, _model[added], {}),
                                   .mark = Mark::Added,
                                   .namesake = namesakeOf(added),
                                   .replaced = removed,
                                   .replacedNamesake = namesakeOf(removed)});
    }

    BoxId addToBlock(BlockId block, NodeId id, Mark mark) {
        BlockContents& contents = _contents[block];
        if (!contents.box)
            contents.box = _diagram.boxes.add({.block = block});
        contents.before += mark == Mark::Added ? 0 : 1;
        contents.after += mark == Mark::Removed ? 0 : 1;
        contents.tally.added += mark == Mark::Added ? 1 : 0;
        contents.tally.removed += mark == Mark::Removed ? 1 : 0;
        contents.tally.changed += mark == Mark::Changed ? 1 : 0;
        // The families stand in the order of how much they say about a block.
        contents.family = std::min(contents.family, info((_model.find(id) ? _model[id] : _earlier[id]).op).family);
        return contents.box;
    }

    void placeWeights() {
        Outline& outline = _diagram.outline;
        outline.blockOf.resize(_diagram.boxOfNode.size());
        for (const NodeId id : _model.nodesOf(_subject.graph)) {
            if (_diagram.boxOfNode[id])
                continue;
            NodeId reader = id;
            while (standsForWeights(reader) && !_model.uses(_model[reader].results[0]).empty())
                reader = _model.uses(_model[reader].results[0])[0].node;
            _diagram.boxOfNode[id] = _diagram.boxOfNode[reader];
            outline.blockOf[id] = outline.blockOf[reader];
        }
    }

    void finishBlocks() {
        for (const BlockId id : _contents.ids()) {
            const auto& [boxId, before, after, tally, commonFamily] = _contents[id];
            if (!boxId)
                continue;
            const Block& block = _diagram.outline.blocks[id];
            const Family family = block.origin ? info(block.origin->op).family : commonFamily;
            const bool isChanged = tally.added + tally.removed + tally.changed > 0;
            Box& box = _diagram.boxes[boxId];
            if (after > 0 || !_diagram.hasBothSides)
                box.after = _cards.forBlock(block, family, after, tally);
            if (before > 0 && _diagram.hasBothSides)
                box.before = isChanged ? _cards.forBlock(block, family, before,
                                                         block.isAside ? Tally{.removed = tally.removed} : Tally())
                                       : box.after;
            box.mark = isChanged && _diagram.hasBothSides ? Mark::Changed : Mark::None;
        }
    }

    BoxId addPort(std::map<ValueId, BoxId>& ports, const GraphSide& side, ValueId id) {
        BoxId& known = ports[id];
        if (!known && !isShown(side.side))
            return {};
        if (!known)
            known = _diagram.boxes.add({.port = id});
        Box& box = _diagram.boxes[known];
        box.namesake = side.view.find(id);
        const bool isInput = &ports == &_inputs;
        CardId& card = side.side == Side::Before ? box.before : box.after;
        card = _cards.forPort(side.view[id], isInput);
        box.mark = _diagram.hasBothSides && _isRedefined[id] && isInput ? Mark::Changed : Mark::None;
        return known;
    }

    /// Each reading comes with the box that reads. The outputs get their boxes on the way.
    std::vector<std::pair<BoxId, Reading>> collectReadings(std::span<const NamedNode> nodes) {
        std::vector<std::pair<BoxId, Reading>> all;
        const auto read = [&](const GraphSide& side, BoxId reader, std::uint32_t operand, ValueId value) {
            if (const Source source = side.sources.valueAt(value); reader && source.box && source.box != reader)
                all.push_back({reader, {source, operand, value, side.side}});
        };
        for (const GraphSide* shown : sidesShownFirst()) {
            const GraphSide& side = *shown;
            for (const NamedNode& named : nodes)
                if (const Node* node = nodeOn(side, named.id))
                    for (std::uint32_t operand = 0; operand < node->operands.size(); ++operand)
                        read(side, _diagram.boxOfNode[named.id], operand, node->operands[operand]);
            if (side.graph)
                for (const ValueId output : side.graph->outputs)
                    read(side, addPort(_outputs, side, output), 0, output);
        }
        return all;
    }

    void addLinks(std::span<const NamedNode> nodes) {
        const std::vector<std::pair<BoxId, Reading>> all = collectReadings(nodes);
        Grouped<BoxId, Reading> readings(_diagram.boxes.size(), [&](auto add) {
            for (const auto& [reader, reading] : all)
                add(reader, reading);
        });
        _diagram.links.reserve(all.size() / _sides.size() + _subject.patch.nodes.size());
        for (const BoxId reader : _diagram.boxes.ids())
            addLinksTo(reader, readings[reader]);

        const auto linksBy = [&](BoxId Link::*end) {
            return Grouped<BoxId, LinkId>(_diagram.boxes.size(), [&](auto add) {
                for (const LinkId id : _diagram.links.ids())
                    add(_diagram.links[id].*end, id);
            });
        };
        _diagram.incoming = linksBy(&Link::to);
        _diagram.outgoing = linksBy(&Link::from);
    }

    /// The readings with the same source become one link. For a folded block, so does all that comes from one box.
    void addLinksTo(BoxId reader, std::span<Reading> readings) {
        const bool isBlock = static_cast<bool>(_diagram.boxes[reader].block);
        const auto endOf = [&](const Reading& one) {
            return std::pair(one.source.box, isBlock ? 0 : one.source.result);
        };
        std::ranges::sort(readings, {}, [&](const Reading& one) {
            return std::tuple(endOf(one), one.side == Side::Before, one.value, one.operand);
        });
        const auto firstLink = std::ssize(_diagram.links);
        while (!readings.empty()) {
            std::size_t count = 1;
            while (count < readings.size() && endOf(readings[count]) == endOf(readings[0]))
                ++count;
            addLink(reader, readings.first(count));
            readings = readings.subspan(count);
        }
        std::ranges::sort(_diagram.links.begin() + firstLink, _diagram.links.end(), {},
                          [](const Link& link) { return std::tuple(link.operand, link.from, link.result); });
    }

    /// The readings are sorted by value, and those from after the patch come first.
    void addLink(BoxId reader, std::span<const Reading> readings) {
        const Reading& first = readings.front();
        const Reading& last = readings.back();
        std::size_t tensors = 1;
        for (std::size_t index = 1; index < readings.size(); ++index)
            if (readings[index].side == first.side && readings[index].value != readings[index - 1].value)
                ++tensors;
        const GraphSide& side = first.side == Side::Before ? _sides.front() : _sides.back();
        const Shared<Value>& tensor = side.view.find(first.value);
        const Shared<Value>& old = last.side == Side::Before ? _sides.front().view.find(last.value) : tensor;

        Link link{.from = first.source.box,
                  .to = reader,
                  .result = first.source.result,
                  .operand = first.operand,
                  .value = first.value,
                  .tensor = tensor};
        if (_diagram.hasBothSides && first.side == last.side)
            link.mark = first.side == Side::Before ? Mark::Removed : Mark::Added;
        if (!link.isOn(_subject.only))
            return;
        link.label = tensors > 1 ? _cards.forTensors(tensors) : _cards.forShape(tensor->type);
        if (tensors == 1 && old != tensor && old->type != tensor->type)
            link.labelBefore = _cards.forShape(old->type);
        _diagram.links.add(std::move(link));
    }

    void finishBoxes() {
        for (Box& box : _diagram.boxes) {
            if (_diagram.hasBothSides && (!box.before || !box.after))
                box.mark = box.before ? Mark::Removed : Mark::Added;
            _diagram.hasMarks |= box.mark != Mark::None;
            box.isInvolved |= box.mark != Mark::None;
            box.frame.setSize(_diagram.cards[box.cardOn(_subject.only)].size);
            if (box.before && !_subject.only)
                box.frame.setSize(box.frame.size().expandedTo(_diagram.cards[box.before].size));
        }
        for (const Link& link : _diagram.links)
            for (const BoxId end : {link.from, link.to})
                _diagram.boxes[end].isInvolved |= link.mark != Mark::None;
    }

    const Subject& _subject;
    const Model& _model;
    Overlay _earlier;
    std::vector<GraphSide> _sides;
    Indexed<NodeId, bool> _isTouched;
    Indexed<ValueId, bool> _isRedefined;
    std::map<ValueId, BoxId> _inputs;
    std::map<ValueId, BoxId> _outputs;
    Indexed<BlockId, BlockContents> _contents;
    /// A removed node and its replacement map to each other.
    std::unordered_map<NodeId, NodeId> _partners;
    std::vector<std::size_t> _listed;
    Diagram _diagram;
    CardMaker _cards{_diagram, _subject};
};

} // namespace

Diagram makeDiagram(const Subject& subject) {
    return DiagramMaker(subject).run();
}

} // namespace gs::views
