#include "views/canvas/emphasis.h"

#include "views/canvas/picking.h"

namespace gs::views {
namespace {

void lightTensor(Emphasis& emphasis, const Diagram& diagram, const Model& model, ValueId tensor) {
    const auto light = [&](BoxId box) {
        if (box)
            emphasis.isLit[box] = true;
    };
    BoxId source;
    if (model.find(tensor)) {
        source = model.producer(tensor) ? diagram.boxOfNode.valueAt(model.producer(tensor)) : diagram.boxOfPort(tensor);
        for (const Use& use : model.uses(tensor))
            light(diagram.boxOfNode.valueAt(use.node));
    }
    light(source);
    for (const LinkId id : diagram.links.ids()) {
        const Link& link = diagram.links[id];
        // A link at a folded block carries more than the tensor that it names.
        const bool isBundled = link.from == source && emphasis.isLit[link.to] &&
                               (diagram.boxes[link.from].block || diagram.boxes[link.to].block);
        if (link.value != tensor && !isBundled)
            continue;
        emphasis.isLinkLit[id] = true;
        light(link.from);
        light(link.to);
    }
}

std::set<NodeId> tracedNodes(const Model& model, const Selection& selection) {
    if (model.find(selection.node))
        return reachFrom(model, {selection.node}, *selection.trace);
    if (!model.find(selection.tensor))
        return {};
    std::vector<NodeId> starts;
    if (selection.trace == Flow::Upstream)
        starts.push_back(model.producer(selection.tensor));
    else
        std::ranges::transform(model.uses(selection.tensor), std::back_inserter(starts), &Use::node);
    return reachFrom(model, std::move(starts), *selection.trace);
}

void lightTrace(Emphasis& emphasis, const Diagram& diagram, const Model& model, const Selection& selection) {
    Indexed<BoxId, bool> isTraced(diagram.boxes.size());
    for (const NodeId node : tracedNodes(model, selection))
        if (const BoxId box = diagram.boxOfNode.valueAt(node))
            isTraced[box] = true;
    emphasis.isLit = isTraced;
    for (const LinkId id : diagram.links.ids()) {
        const Link& link = diagram.links[id];
        const bool isOnTheWay = isTraced[selection.trace == Flow::Upstream ? link.to : link.from];
        emphasis.isLinkLit[id] = link.isOn(Side::After) && (isOnTheWay || link.value == selection.tensor);
        for (const BoxId end : {link.from, link.to})
            if (emphasis.isLinkLit[id] && diagram.boxes[end].port)
                emphasis.isLit[end] = true;
    }
    emphasis.dimsTheRest = true;
}

} // namespace

std::set<BoxId> counterpartsOfSelection(const Diagram& diagram, Side side, const Document& document) {
    const NodeId node = document.selection().node;
    std::set<NodeId> nodes{node};
    if (node && side != document.selection().side)
        nodes = (side == Side::Before ? originsOf : fateOf)(node, document.steps(document.base(), document.position()))
                    .nodes;
    std::set<BoxId> boxes;
    for (const NodeId id : nodes)
        if (const BoxId box = diagram.boxOfNode.valueAt(id))
            boxes.insert(box);
    return boxes;
}

Emphasis emphasisOf(const Diagram& diagram, std::optional<Side> side, const Document& document,
                    std::span<const Selection> found, const Tags& tags) {
    Emphasis emphasis;
    emphasis.isSelected = emphasis.isLit = emphasis.isFound = Indexed<BoxId, bool>(diagram.boxes.size());
    emphasis.isLinkLit.resize(diagram.links.size());
    if (const BoxId selected = boxOf(diagram, document.selection())) {
        emphasis.isSelected[selected] = true;
        for (const auto* links : {&diagram.incoming, &diagram.outgoing})
            for (const LinkId link : (*links)[selected])
                emphasis.isLinkLit[link] = true;
    }
    for (const NodeId other : document.selection().others)
        if (const BoxId box = diagram.boxOfNode.valueAt(other))
            emphasis.isSelected[box] = true;
    if (document.selection().tensor)
        lightTensor(emphasis, diagram, document.model(), document.selection().tensor);
    if (document.selection().trace)
        lightTrace(emphasis, diagram, document.model(), document.selection());
    else if (side && document.selection().node)
        for (const BoxId box : counterpartsOfSelection(diagram, *side, document))
            emphasis.isLit[box] = true;
    for (const Selection& match : found)
        if (const BoxId box = boxOf(diagram, match))
            emphasis.isFound[box] = true;
    for (const auto& [node, tag] : tags)
        if (const BoxId box = diagram.boxOfNode.valueAt(node))
            emphasis.tags.emplace(box, tag);
    return emphasis;
}

} // namespace gs::views
