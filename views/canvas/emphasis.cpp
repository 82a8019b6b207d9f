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

} // namespace

Emphasis emphasisOf(const Diagram& diagram, const Document& document, std::span<const Selection> found,
                    const Tags& tags) {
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
    for (const Selection& match : found)
        if (const BoxId box = boxOf(diagram, match))
            emphasis.isFound[box] = true;
    for (const auto& [node, tag] : tags)
        if (const BoxId box = diagram.boxOfNode.valueAt(node))
            emphasis.tags.emplace(box, tag);
    return emphasis;
}

} // namespace gs::views
