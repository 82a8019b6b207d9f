#include "views/timeline/timeline_menus.h"

#include "core/data/real_values.h"
#include "core/debugger/options.h"
#include "core/debugger/replanning.h"
#include "views/document/places.h"
#include "views/drawing/words.h"

#include <QApplication>
#include <QInputDialog>
#include <QMenu>

namespace gs::views {
namespace {

QAction* addCheck(QMenu& menu, const QString& text, bool isChecked, const std::function<void()>& toggle) {
    QAction* action = menu.addAction(text, toggle);
    action->setCheckable(true);
    action->setChecked(isChecked);
    return action;
}

void addBreakpointCheck(QMenu& menu, Document& document, const QString& text, const Breakpoint& breakpoint) {
    addCheck(menu, text, document.hasBreakpoint(breakpoint),
             [&document, breakpoint] { document.toggleBreakpoint(breakpoint); });
}

void addWidening(QMenu& menu, Document& document, const Step& step) {
    for (const WiderType type : {WiderType::Float, WiderType::Int16})
        if (canBeWidened(step, type, document.model()))
            menu.addAction(type == WiderType::Float ? "Keep it in &float" : "Give it &int16",
                           [&document, type, number = step.number] {
                               replan::widen(document, {type, {&document.step(number)}});
                           });
}

/// The empty name stands for all ports.
void addPortTypes(QMenu& menu, Document& document, const std::string& port) {
    const PortTypes& chosen = document.plan().options.portTypes;
    const auto add = [&](const QString& text, std::optional<ElementType> element) {
        const bool isChosen = chosen.contains(port) ? chosen.at(port) == element : !element;
        addCheck(menu, text, isChosen, [&document, port, element] {
            const bool wasAtResult = document.showsResult();
            replan::choosePortType(document, port, element);
            if (wasAtResult)
                document.showResult();
        });
    };
    add(port.empty() ? "As the passes leave them" : "Like the others", std::nullopt);
    for (const ElementType element : portElements)
        add((port.empty() ? "All in " : "") + qt(info(element).name), element);
}

void askForLimit(QWidget* parent, Document& document, std::size_t index) {
    auto* dialog = new QInputDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Limit " + qt(document.plan().pipeline[index].name()));
    dialog->setLabelText("End the pass after this many steps:");
    dialog->setIntRange(0, limits::steps);
    dialog->setIntValue(1);
    QObject::connect(dialog, &QInputDialog::intValueSelected, &document,
                     [&document, index](int steps) { replan::limitPass(document, index, steps); });
    dialog->open();
}

} // namespace

void fillWithCatalog(QMenu& menu, Document& document) {
    menu.setToolTipsVisible(true);
    for (const Pass* pass : document.registry().catalog())
        if (pass->role != Pass::Role::Ports)
            menu.addAction(qt(pass->name), [&document, pass] { replan::addPass(document, *pass); })
                ->setToolTip(qt(pass->summary));
    fillWithPortTypes(*menu.addMenu(qt(document.registry().portsPass().name)), document);
}

void fillWithPortTypes(QMenu& menu, Document& document) {
    addPortTypes(menu, document, "");
    menu.addSeparator();
    const Model& model = document.model();
    for (const auto* ports : {&model[model.mainGraph()].inputs, &model[model.mainGraph()].outputs})
        for (const ValueId port : *ports)
            if (holdsRealValues(model[port]) && !model[port].name.empty())
                addPortTypes(*menu.addMenu(withoutMnemonics(qtName(model[port].name, 48))), document, model[port].name);
}

void fillForPass(QMenu& menu, Document& document, std::size_t index) {
    const Plan& plan = document.plan();
    const PipelineEntry& entry = plan.pipeline[index];
    addCheck(menu, "&Enabled", entry.isEnabled, [&document, index] { replan::togglePass(document, index); });
    QMenu& rules = *menu.addMenu("&Rules");
    rules.setToolTipsVisible(true);
    rules.setEnabled(!entry.rules().empty());
    for (const Rule* rule : entry.rules())
        addCheck(rules, qt(rule->name), !plan.options.disabled.contains(rule), [&document, rule] {
            replan::toggleRule(document, *rule);
        })->setToolTip(qt(rule->law));
    addCheck(menu, entry.mostSteps ? "&Limited to " + qt(formatCount(*entry.mostSteps, "step")) : "&Limit its steps…",
             entry.mostSteps.has_value(), [&document, index, parent = QApplication::activeWindow()] {
                 document.plan().pipeline[index].mostSteps ? replan::limitPass(document, index, std::nullopt)
                                                           : askForLimit(parent, document, index);
             });
    menu.addSeparator();
    menu.addAction("Move &up\tAlt+Up", [&document, index] { movePass(document, index, index - 1); })
        ->setEnabled(index > 0);
    menu.addAction("Move &down\tAlt+Down", [&document, index] { movePass(document, index, index + 1); })
        ->setEnabled(index + 1 < plan.pipeline.size());
    menu.addAction("Re&move\tDel", [&document, index] { replan::removePass(document, index); });
    menu.addSeparator();
    addBreakpointCheck(menu, document, "&Break at its first step", {entry.pass()});
    menu.addAction("Show as &one change", [&document, index] { showWholePass(document, index); })
        ->setEnabled(index < document.results().size() && document.results()[index].steps > 0);
}

void fillForStep(QMenu& menu, Document& document, StepNumber number) {
    if (number != StepNumber::None) {
        const Step& step = document.step(number);
        menu.addAction(step.isByHand || step.isEdit() ? "&Take back"
                       : step.isSkipped               ? "&Make it after all"
                                                      : "&Skip",
                       [&document, number] { replan::toggleStep(document, number); });
        addWidening(menu, document, step);
        menu.addAction("&Disable " + qt(step.name()),
                       [&document, rule = step.rule()] { replan::toggleRule(document, *rule); })
            ->setVisible(!step.isByHand && !step.isEdit());
        menu.addSeparator();
        addBreakpointCheck(menu, document, "&Break at this step", {number});
        addBreakpointCheck(menu, document, "Break at &each " + qt(step.name()), Breakpoint::onStepsLike(step));
        menu.addSeparator();
    }
    menu.addAction("&Compare with the current step\tShift+Click",
                   [&document, number] { document.showSpan(number, document.position()); })
        ->setEnabled(number != document.position());
}

} // namespace gs::views
