#include "views/panels/start_page.h"

#include "views/drawing/words.h"
#include "views/panels/labels.h"

#include <QAction>
#include <QFileInfo>
#include <QPushButton>
#include <QVBoxLayout>

namespace gs::views {

StartPage::StartPage() : _recent(new QVBoxLayout), _learning(new QVBoxLayout) {
    setObjectName("start");
    setAttribute(Qt::WA_StyledBackground);
    QLabel* pitch = plainLabel(
        "Step through the rewrites that fit a model to its device, with the numbers checked at every step.", "pitch");
    pitch->setWordWrap(true);
    pitch->setFixedWidth(440);

    auto* open = new QPushButton("Open a model…");
    open->setObjectName("primary");
    auto* sample = new QPushButton("Try the sample: a keyword spotter");
    sample->setObjectName("sample");
    connect(open, &QPushButton::clicked, this, &StartPage::openWanted);
    connect(sample, &QPushButton::clicked, this, &StartPage::sampleWanted);
    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(8);
    buttons->addWidget(open);
    buttons->addWidget(sample);
    buttons->addStretch();
    _recent->setSpacing(0);

    auto* column = new QVBoxLayout;
    column->setSpacing(12);
    column->addWidget(plainLabel("Graphstep", "title"));
    column->addWidget(pitch);
    column->addSpacing(10);
    column->addLayout(buttons);
    column->addWidget(plainLabel("Or drop a model or a workspace here.", "muted"));
    column->addSpacing(14);
    column->addLayout(_recent);
    column->addStretch();
    _learning->setSpacing(0);
    auto* layout = new QGridLayout(this);
    layout->addLayout(column, 1, 1);
    layout->addLayout(_learning, 1, 3, Qt::AlignTop);
    layout->setColumnMinimumWidth(2, 56);
    for (const int side : {0, 4})
        layout->setColumnStretch(side, 1);
    layout->setRowStretch(0, 2);
    layout->setRowStretch(2, 3);
}

void StartPage::addLearning(const QList<QAction*>& actions) {
    _learning->addWidget(headingLabel("Learn graph rewriting"));
    for (QAction* action : actions) {
        QPushButton* button = linkButton(action->text());
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        _learning->addWidget(button, 0, Qt::AlignLeft);
    }
}

void StartPage::addRecentFiles(const QStringList& paths) {
    if (!paths.empty())
        _recent->addWidget(headingLabel("Recent"));
    for (const QString& path : paths) {
        QPushButton* button = linkButton(withoutMnemonics(qtName(QFileInfo(path).fileName().toStdString(), 60)));
        button->setToolTip(toolTipFor(path));
        connect(button, &QPushButton::clicked, this, [this, path] { Q_EMIT fileWanted(path); });
        _recent->addWidget(button, 0, Qt::AlignLeft);
    }
}

} // namespace gs::views
