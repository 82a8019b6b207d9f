#include "app/window/tool_bar.h"

#include <QHBoxLayout>
#include <QMenu>
#include <QToolButton>

namespace gs::app {

ToolBar::ToolBar() : QToolBar("Toolbar") {
    setObjectName("toolbar");
    setMovable(false);
    toggleViewAction()->setVisible(false);
}

void ToolBar::addGroup(const std::vector<Button>& buttons) {
    auto* group = new QWidget;
    auto* row = new QHBoxLayout(group);
    row->setContentsMargins({});
    row->setSpacing(0);
    for (const auto& [action, icon, label] : buttons) {
        // Until it is set, the tool tip is the menu text without its marks.
        const QString name = action->toolTip().remove(u'…');
        action->setToolTip(name + " (" + action->shortcut().toString(QKeySequence::NativeText) + ')');
        action->setIconText(label.isEmpty() ? name : label);
        action->setIconVisibleInMenu(false);
        if (icon)
            action->setIcon(views::iconOf(*icon));
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setFocusPolicy(Qt::NoFocus);
        button->setToolButtonStyle(!icon             ? Qt::ToolButtonTextOnly
                                   : label.isEmpty() ? Qt::ToolButtonIconOnly
                                                     : Qt::ToolButtonTextBesideIcon);
        // The style sheet rounds only the outer corners of a group.
        button->setProperty("joinsLeft", action != buttons.front().action);
        button->setProperty("joinsRight", action != buttons.back().action);
        row->addWidget(button);
        if (icon && !label.isEmpty())
            _shrinkable.push_back(button);
    }
    addWidget(group);
}

void ToolBar::addDropDown(const QString& caption, QMenu& menu) {
    auto* button = new QToolButton;
    button->setObjectName("dropDown");
    button->setIcon(views::iconOf(views::Icon::Down));
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    // This puts the arrow behind the text.
    button->setLayoutDirection(Qt::RightToLeft);
    // A button with a menu of its own would run an event loop of its own.
    connect(button, &QToolButton::clicked, &menu,
            [button, &menu] { menu.popup(button->mapToGlobal(QPoint(0, button->height() + 2))); });
    button->setFocusPolicy(Qt::NoFocus);
    for (QAction* action : menu.actions()) {
        const auto showIfChecked = [=] {
            if (action->isChecked())
                button->setText(caption + ": " + action->iconText());
        };
        showIfChecked();
        connect(action, &QAction::changed, button, showIfChecked);
    }
    addWidget(button);
}

void ToolBar::addStretch() {
    auto* spacer = new QWidget;
    spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    addWidget(spacer);
}

void ToolBar::resizeEvent(QResizeEvent* event) {
    constexpr int roomForLabels = 1120;
    for (QToolButton* button : _shrinkable)
        button->setToolButtonStyle(width() < roomForLabels ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
    QToolBar::resizeEvent(event);
}

} // namespace gs::app
