#include "app/window/target_menu.h"

#include "core/debugger/replanning.h"
#include "core/target/target_file.h"
#include "views/drawing/words.h"

#include <QActionGroup>

namespace gs::app {

TargetMenu::TargetMenu(views::DiagramModel& diagramModel, Dialogs& dialogs, QWidget* parent)
    : QMenu("Tar&get", parent), _diagramModel(diagramModel), _dialogs(dialogs), _own(new QAction(this)) {
    auto* group = new QActionGroup(this);
    _choices[""] = group->addAction(addAction("none", this, [this] {
        replan::chooseTarget(_diagramModel.document(), {});
        if (_diagramModel.colouring() == Colouring::Target)
            _diagramModel.setColouring(Colouring::Family);
    }));
    for (const std::string_view name : builtInTargetNames)
        _choices[std::string(name)] =
            group->addAction(addAction(views::qt(name), this, [this, name] { choose(std::string(name)); }));
    addAction(group->addAction(_own));
    for (QAction* choice : group->actions())
        choice->setCheckable(true);
    addSeparator();
    addAction("From a &file…", this, &TargetMenu::askForFile);
    showChoice();
    for (const auto signal : {&views::Document::loaded, &views::Document::replanned})
        connect(&diagramModel.document(), signal, this, &TargetMenu::showChoice);
}

void TargetMenu::choose(const std::string& word) {
    const Result<ChosenTarget> target = openTarget(word);
    if (!target)
        return _dialogs.complain("The target cannot be loaded", target.error());
    replan::chooseTarget(_diagramModel.document(), *target);
    _diagramModel.setColouring(Colouring::Target);
}

void TargetMenu::askForFile() {
    QFileDialog* dialog = _dialogs.openDialog("Load a target", {"Targets (*.gstarget)"});
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) { choose(pathOf(path).string()); });
    dialog->open();
}

void TargetMenu::showChoice() {
    const views::Document& document = _diagramModel.document();
    const ChosenTarget target = document.isLoaded() ? document.plan().options.target : ChosenTarget();
    const auto builtIn = _choices.find(target ? target->origin : "");
    _own->setVisible(builtIn == _choices.end());
    _own->setText(target ? views::withoutMnemonics(views::qtName(target->name, 20)) : QString());
    (builtIn == _choices.end() ? _own : builtIn->second)->setChecked(true);
}

} // namespace gs::app
