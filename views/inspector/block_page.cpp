#include "views/canvas/picking.h"
#include "views/drawing/words.h"
#include "views/inspector/describer.h"

namespace gs::views {

void describeBlock(Page& page, InspectorContext& context) {
    DiagramModel& diagramModel = context.diagramModel;
    const Selection& selection = diagramModel.document().selection();
    const Diagram& diagram = diagramModel.diagram(selection.side);
    const BlockId id = diagram.outline.find(selection.block);
    if (!id || diagramModel.isLayingOut())
        return;
    const Block& block = diagram.outline.blocks[id];
    const BoxId box = boxOf(diagram, selection);
    Describer describer(page, context);
    std::set<NodeId> nodes;
    for (const NodeId node : diagram.boxOfNode.ids())
        if (diagram.boxOfNode[node] == box && describer.view().find(node))
            nodes.insert(node);

    const QString kind =
        block.isAside ? "Set aside, so that the step fits" : "The name scope " + qtName(block.key.scope);
    page.title(qtName(block.label), block.origin ? "Unrolled from one " + qt(titleOf(*block.origin)) : kind);
    page.paragraph(qt(formatCount(nodes.size(), "operator")) + ", folded into one card. " +
                   page.link("Unfold", [&diagramModel, id, side = selection.side] {
                       diagramModel.setFold(id, Fold::Open, side);
                   }));
    describer.addOperatorCounts(nodes);
    for (const auto& [heading, links] : {std::pair("Reads", diagram.incoming[box]), {"Gives", diagram.outgoing[box]}}) {
        std::vector<ValueId> tensors;
        for (const LinkId link : links)
            if (const ValueId tensor = diagram.links[link].value;
                diagram.links[link].isOn(selection.side) && std::ranges::count(tensors, tensor) == 0)
                tensors.push_back(tensor);
        describer.addList(heading, tensors, [&](ValueId tensor, std::size_t) { describer.addNamedTensor(tensor); });
    }
}

void describeNodes(Page& page, InspectorContext& context) {
    const std::set<NodeId> nodes = context.diagramModel.selectedNodes();
    page.title(qt(formatCount(nodes.size(), "operator")), "Ctrl+click adds one, or takes it out.");
    Describer describer(page, context);
    describer.addCommands({EditCommand::Bypass, EditCommand::Delete, EditCommand::Duplicate, EditCommand::Extract});
    describer.addOperatorCounts(nodes);
}

} // namespace gs::views
