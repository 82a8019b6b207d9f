#include "views/inspector/remedies.h"

#include "core/debugger/replanning.h"
#include "views/canvas/editing/questions.h"

namespace gs::views {

Markup remedyLinks(Page& page, Editing& editing, Remedy remedy, NodeId culprit) {
    if (!editing.isPossible() || !editing.model().find(culprit))
        return {};
    const auto link = [&](QString text, std::function<void()> act) {
        return " " + page.link(text.replace(' ', u'\u00a0'), std::move(act));
    };
    const auto stateLink = [&](const QString& text, State state) {
        return link(text, [&editing, state] { replan::chooseState(editing.diagramModel().document(), state); });
    };
    switch (remedy) {
    case Remedy::Cut:
        return link("Cut here", [&editing, culprit] { editing.attempt(edit::cutOff(editing.model(), culprit)); });
    case Remedy::Bypass:
        return link("Bypass it", [&editing, culprit] { editing.attempt(edit::bypass(editing.model(), {culprit})); });
    case Remedy::GiveInputShapes: return link("Give the input shapes…", [&editing] { askForUnknownShapes(editing); });
    case Remedy::ChooseState:
        return stateLink("Keep the state", State::Keep) + " ·" + stateLink("Pass it in and out", State::Io) + " ·" +
               stateLink("Reset it", State::Reset);
    case Remedy::None: break;
    }
    return {};
}

} // namespace gs::views
