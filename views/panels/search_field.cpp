#include "views/panels/search_field.h"

#include "views/panels/icons.h"
#include "views/panels/labels.h"

#include <QHBoxLayout>
#include <QKeyEvent>
#include <QToolButton>

namespace gs::views {
namespace {

QString countOf(const Search& search) {
    if (search.matches().empty())
        return search.isSearching() ? "" : "none";
    const QString count = QString::number(search.matches().size());
    return search.current() ? QString("%1 of %2").arg(*search.current() + 1).arg(count) : count + " found";
}

} // namespace

SearchField::SearchField(Search& search, Document& document) : _search(search) {
    setObjectName("search");
    setAccessibleName("Search");
    setPlaceholderText("Search");
    addAction(iconOf(Icon::Search), LeadingPosition);
    setToolTip("Search for names, operators, shapes and types (Ctrl+F). Every word must fit, as in “conv 3x3 i8”.");
    setMinimumWidth(120);
    setMaximumWidth(250);

    auto* trailing = new QWidget;
    trailing->setCursor(Qt::ArrowCursor);
    auto* parts = new QHBoxLayout(trailing);
    parts->setContentsMargins({});
    parts->setSpacing(0);
    QLabel* count = plainLabel({}, "count");
    parts->addWidget(count);
    for (const auto& [way, sign, name] :
         {std::tuple(Search::Way::Previous, "↑", "Previous match"), {Search::Way::Next, "↓", "Next match"}}) {
        auto* button = new QToolButton;
        button->setText(sign);
        button->setAccessibleName(name);
        button->setToolTip(name);
        button->setFocusPolicy(Qt::NoFocus);
        connect(button, &QToolButton::clicked, this, [&search, chosen = way] { search.go(chosen); });
        parts->addWidget(button);
    }
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 1, 3, 1);
    layout->addWidget(trailing, 0, Qt::AlignRight);

    const auto refresh = [=, this, &search] {
        if (text() != search.query())
            setText(search.query());
        count->setText(countOf(search));
        trailing->setVisible(!search.query().isEmpty());
        setTextMargins(0, 0, search.query().isEmpty() ? 0 : trailing->sizeHint().width(), 0);
    };
    refresh();
    connect(&search, &Search::changed, this, refresh);
    connect(&document.selectionModel(), &SelectionModel::selectionChanged, this, refresh);
    connect(this, &QLineEdit::textEdited, &search, &Search::setQuery);
}

void SearchField::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return _search.go(event->modifiers() & Qt::ShiftModifier ? Search::Way::Previous : Search::Way::Next);
    case Qt::Key_Up: return _search.go(Search::Way::Previous);
    case Qt::Key_Down: return _search.go(Search::Way::Next);
    case Qt::Key_Escape:
        _search.setQuery({});
        Q_EMIT dismissed();
        return;
    default: QLineEdit::keyPressEvent(event);
    }
}

} // namespace gs::views
