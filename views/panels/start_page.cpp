#include "views/panels/start_page.h"

#include "views/drawing/words.h"
#include "views/panels/labels.h"

#include <QAction>
#include <QFileInfo>
#include <QGridLayout>
#include <QPushButton>
#include <QScrollBar>
#include <QVBoxLayout>

namespace gs::views {
namespace {

constexpr int cardGap = 14;
constexpr int pageMargin = 20;
constexpr int gapBeforeLists = 32;

} // namespace

StartPage::StartPage(Placer& placer)
    : _cardGrid(new QGridLayout), _recent(new QVBoxLayout), _learning(new QVBoxLayout) {
    QLabel* pitch = plainLabel(
        "Step through the rewrites that fit a model to its device, with the numbers checked at every step.", "pitch");
    pitch->setWordWrap(true);
    pitch->setMaximumWidth(480);
    // In a row of its own, the label is asked for its height at the width that it gets.
    auto* pitchRow = new QHBoxLayout;
    pitchRow->addWidget(pitch, 1);
    pitchRow->addStretch();
    auto* open = new QPushButton("Open a model…");
    open->setObjectName("primary");
    connect(open, &QPushButton::clicked, this, &StartPage::openWanted);
    auto* opening = new QHBoxLayout;
    opening->setSpacing(14);
    opening->addWidget(open);
    opening->addWidget(plainLabel("Or drop a model or a workspace here.", "muted"), 1);

    _cardGrid->setSpacing(cardGap);
    for (const Sample& sample : samples) {
        auto* card = new SampleCard(sample, placer);
        connect(card, &SampleCard::clicked, this, [this, &sample] { Q_EMIT sampleWanted(sample); });
        _cards.append(card);
    }
    arrangeCards(_cards.size());

    auto* column = new QVBoxLayout;
    column->setSpacing(10);
    column->addWidget(plainLabel("Graphstep", "title"));
    column->addLayout(pitchRow);
    column->addSpacing(8);
    column->addLayout(opening);
    column->addSpacing(8);
    column->addWidget(headingLabel("Try a sample"));
    column->addLayout(_cardGrid);
    column->addStretch();
    auto* lists = new QVBoxLayout;
    for (QVBoxLayout* list : {_learning, _recent}) {
        list->setSpacing(0);
        lists->addLayout(list);
    }
    lists->addStretch();

    auto* page = new QWidget;
    page->setObjectName("start");
    auto* layout = new QGridLayout(page);
    layout->addLayout(column, 1, 1);
    layout->addLayout(lists, 1, 3);
    layout->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);
    layout->setHorizontalSpacing(0);
    layout->setColumnMinimumWidth(2, gapBeforeLists);
    for (const int side : {0, 4})
        layout->setColumnStretch(side, 1);
    layout->setRowStretch(0, 2);
    layout->setRowStretch(2, 3);
    setAccessibleName("Start page");
    setFrameShape(NoFrame);
    setWidgetResizable(true);
    setWidget(page);
}

void StartPage::arrangeCards(qsizetype columns) {
    for (int index = 0; index < _cards.size(); ++index) {
        _cardGrid->removeWidget(_cards[index]);
        _cardGrid->addWidget(_cards[index], static_cast<int>(index / columns), static_cast<int>(index % columns));
    }
}

/// Cards that do not fit beside each other go on in another row.
void StartPage::resizeEvent(QResizeEvent* event) {
    const int listWidth = std::max(_learning->sizeHint().width(), _recent->sizeHint().width());
    const int room = width() - verticalScrollBar()->sizeHint().width() - 2 * pageMargin - gapBeforeLists - listWidth;
    const int columns = (room + cardGap) / (_cards[0]->minimumSizeHint().width() + cardGap);
    arrangeCards(std::clamp<qsizetype>(columns, 1, _cards.size()));
    QScrollArea::resizeEvent(event);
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
