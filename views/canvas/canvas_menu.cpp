#include "views/canvas/canvas_menu.h"

#include "views/document/places.h"
#include "views/drawing/words.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace gs::views {
namespace {

void addFolds(QMenu& menu, DiagramModel& diagramModel) {
    const Diagram& diagram = diagramModel.diagram();
    const BoxId box = diagramModel.selectedBox();
    const auto add = [&](const QString& verb, BlockId block, Fold fold, const QString& key) {
        menu.addAction(verb + withoutMnemonics(qtName(diagram.outline.blocks[block].label, 40)) + key,
                       [&diagramModel, block, fold] { diagramModel.setFold(block, fold); });
    };
    if (box && diagram.boxes[box].block)
        add("Unfold ", diagram.boxes[box].block, Fold::Open, "\tEnter");
    for (const BlockId block : diagram.outline.around(diagram.blockAround(box)))
        add("Fold ", block, Fold::Closed, block == diagram.blockAround(box) ? "\tCtrl+[" : "");
}

} // namespace

void fillForSelection(QMenu& menu, Editing& editing) {
    DiagramModel& diagramModel = editing.diagramModel();
    Document& document = diagramModel.document();
    const Selection& selection = document.selection();
    const Model& model = document.model();
    if (model.find(selection.node))
        for (const GraphId graph : calledGraphs(model[selection.node]))
            menu.addAction("Show " + withoutMnemonics(graphLabel(model, graph, 40)),
                           [&document, graph] { document.selectionModel().showGraph(graph); });
    addFolds(menu, diagramModel);
    if (SelectionModel& selections = document.selectionModel(); selections.canTrace()) {
        menu.addAction("Trace what leads here\tCtrl+Up", [&selections] { selections.toggleTrace(Flow::Upstream); });
        menu.addAction("Trace what follows\tCtrl+Down", [&selections] { selections.toggleTrace(Flow::Downstream); });
    }
    menu.addSeparator();
    for (QAction* action : editing.actions())
        if (action->isEnabled())
            menu.addAction(action);
    menu.addSeparator();
    if (selection.node || selection.tensor) {
        const Overlay view = document.view(selection.side);
        menu.addAction("Copy name",
                       [name = qt(selection.node ? nameOf(view, view[selection.node]) : view[selection.tensor].name)] {
                           QGuiApplication::clipboard()->setText(name);
                       });
    }
    if (selection.node)
        menu.addAction("Toggle breakpoint\tF9",
                       [&document] { document.toggleBreakpoint(breakpointOnSelection(document)); });
    if (selection)
        return;
    menu.addAction("Fit\tCtrl+0", [&diagramModel] { diagramModel.camera().fit(); });
    menu.addAction("Fold all\tCtrl+{", [&diagramModel] { diagramModel.foldAll(Folding::Others::Closed); });
    menu.addAction("Unfold all\tCtrl+}", [&diagramModel] { diagramModel.foldAll(Folding::Others::Open); });
    if (model.isCalled(document.shownGraph()))
        menu.addAction("Back to the caller\tBackspace", [&document] { leaveGraph(document); });
}

} // namespace gs::views
