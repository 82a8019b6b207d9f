#include "views/document/places.h"

#include "core/base/words.h"
#include "core/debugger/replanning.h"

namespace gs::views {

Breakpoint breakpointOnSelection(const Document& document) {
    const Selection& selection = document.selection();
    if (selection.pass)
        return {document.plan().pipeline[*selection.pass].pass()};
    if (!selection.node)
        return {std::max(document.position(), StepNumber{1})};
    const Overlay view = document.view(selection.side);
    return {selection.node, titleOf(view[selection.node]) + ' ' + shortenText(nameOf(view, view[selection.node]), 40)};
}

void movePass(Document& document, std::size_t index, std::size_t neighbour) {
    replan::swapPasses(document, index, neighbour);
    document.selectionModel().select({.pass = neighbour});
}

void goToResult(Document& document) {
    document.showResult();
    Q_EMIT document.resultWanted();
}

void showWholePass(Document& document, std::size_t index) {
    std::size_t before = 0;
    for (const PassResult& earlier : std::span(document.results()).first(index))
        before += earlier.steps;
    document.showSpan(StepNumber{before}, StepNumber{before + document.results()[index].steps});
}

NodeId callerOf(const Model& model, GraphId graph) {
    for (const GraphId outer : model.isCalled(graph) ? model.graphs() : std::vector<GraphId>())
        for (const NodeId node : model.nodesOf(outer))
            if (std::ranges::count(calledGraphs(model[node]), graph) > 0)
                return node;
    return {};
}

void leaveGraph(Document& document) {
    document.selectionModel().reveal({callerOf(document.model(), document.shownGraph())});
}

} // namespace gs::views
