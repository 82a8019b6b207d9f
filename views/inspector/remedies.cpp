#include "views/inspector/remedies.h"

#include "core/debugger/replanning.h"
#include "views/canvas/editing/questions.h"

namespace gs::views {

namespace {

/// The cut comes before the passes if it can, so that the whole of what is left can be checked.
void cutAndRunAgain(Editing& editing, NodeId culprit) {
    Document& document = editing.diagramModel().document();
    const bool wasAtEnd = document.isAtEnd();
    StepNumber start = document.position();
    while (start != StepNumber::None && !document.step(start).isEdit() && !document.step(start).rewrites(culprit))
        start = stepBefore(start);
    document.seek(start);
    editing.attempt(edit::cutOff(editing.model(), culprit));
    // What an unknown operator gave has no known shape.
    const bool isAsking = askForUnknownShapes(editing);
    if (wasAtEnd && !isAsking)
        document.showResult();
}

void allowLossAndRunAgain(Editing& editing) {
    Document& document = editing.diagramModel().document();
    const bool wasAtEnd = document.isAtEnd();
    replan::toggleLoss(document);
    if (wasAtEnd)
        document.showResult();
}

/// The edit comes before the passes, which then remove the Transposes that it has freed.
void turnPortsAndRunAgain(Editing& editing) {
    Document& document = editing.diagramModel().document();
    const bool wasAtEnd = document.isAtEnd();
    const GraphId main = editing.model().mainGraph();
    const std::vector<ValueId> ports = edit::portsWithChannelsFirst(editing.model(), main);
    StepNumber start = document.position();
    while (start != StepNumber::None && !document.step(start).isEdit())
        start = stepBefore(start);
    document.seek(start);
    editing.attempt(edit::putChannelsLast(editing.model(), main, ports));
    if (wasAtEnd)
        document.showResult();
}

} // namespace

Markup remedyLinks(Page& page, Editing& editing, Remedy remedy, NodeId culprit) {
    if (!editing.isPossible() || (culprit && !editing.model().find(culprit)))
        return {};
    const auto link = [&](QString text, std::function<void()> act) {
        return " " + page.link(text.replace(' ', u'\u00a0'), std::move(act));
    };
    const auto stateLink = [&](const QString& text, State state) {
        return link(text, [&editing, state] { replan::chooseState(editing.diagramModel().document(), state); });
    };
    switch (remedy) {
    case Remedy::Cut: return link("Cut here", [&editing, culprit] { cutAndRunAgain(editing, culprit); });
    case Remedy::Bypass:
        return link("Bypass it", [&editing, culprit] { editing.attempt(edit::bypass(editing.model(), {culprit})); });
    case Remedy::GiveInputShapes: return link("Give the input shapes…", [&editing] { askForUnknownShapes(editing); });
    case Remedy::ChooseState:
        return stateLink("Keep the state", State::Keep) + " ·" + stateLink("Pass it in and out", State::Io) + " ·" +
               stateLink("Reset it", State::Reset);
    case Remedy::ChannelsLast: return link("Put them last", [&editing] { turnPortsAndRunAgain(editing); });
    case Remedy::AllowLoss: return link("Allow the loss", [&editing] { allowLossAndRunAgain(editing); });
    case Remedy::GiveData: return link("Load data…", [&editing] { Q_EMIT editing.inputDataWanted(); });
    case Remedy::ChooseTarget: return link("Choose one…", [&editing] { Q_EMIT editing.targetWanted(); });
    case Remedy::RetypePorts:
        return link("Give the ports i8",
                    [&editing] { replan::choosePortType(editing.diagramModel().document(), "", ElementType::Int8); });
    case Remedy::None: break;
    }
    return {};
}

} // namespace gs::views
