#pragma once

#include "views/panels/icons.h"

#include <QToolBar>

class QToolButton;

namespace gs::app {

/// The ToolBar has groups of buttons that touch. In a narrow window, buttons with an icon lose their text.
class ToolBar : public QToolBar {
    Q_OBJECT

public:
    struct Button {
        QAction* action;
        std::optional<views::Icon> icon;
        /// A button without a label has only its icon.
        QString label;
    };

    ToolBar();

    void addGroup(const std::vector<Button>& buttons);
    /// The button opens the menu, and shows which of its items is checked.
    void addDropDown(const QString& caption, QMenu& menu);
    /// What comes after this stands at the right.
    void addStretch();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    std::vector<QToolButton*> _shrinkable;
};

} // namespace gs::app
