#include "views/canvas/editing/prompt.h"

#include "views/drawing/words.h"
#include "views/panels/labels.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QSpinBox>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace gs::views {
namespace {

/// Titles that begin with the text come before those that only hold it.
void listFitting(QTreeWidget& list, const std::vector<Prompt::Choice>& choices, const QString& typed) {
    constexpr int mostListed = 300;
    list.clear();
    for (const bool wantsStart : {true, false}) {
        for (std::size_t index = 0; index < choices.size() && list.topLevelItemCount() < mostListed; ++index) {
            const auto& [title, detail] = choices[index];
            if (title.startsWith(typed, Qt::CaseInsensitive) == wantsStart &&
                (title + ' ' + detail).contains(typed, Qt::CaseInsensitive)) {
                auto* item = new QTreeWidgetItem(&list, {title, detail});
                item->setData(0, Qt::UserRole, QVariant::fromValue(index));
                item->setForeground(1, list.palette().placeholderText());
            }
        }
    }
    list.setCurrentItem(list.topLevelItem(0));
}

} // namespace

Prompt::Prompt(const QString& caption, QWidget* control, QWidget* parent)
    : QFrame(parent, Qt::Popup), _layout(new QVBoxLayout(this)), _refusal(plainLabel({}, "refusal")) {
    setObjectName("prompt");
    setAttribute(Qt::WA_DeleteOnClose);
    setFixedWidth(380);
    QLabel* heading = plainLabel(caption, "muted");
    heading->setWordWrap(true);
    _refusal->setWordWrap(true);
    control->setAccessibleName(caption);
    for (QWidget* part : std::initializer_list<QWidget*>{heading, control, _refusal})
        _layout->addWidget(part);
    _refusal->hide();
    setFocusProxy(control);
}

Prompt* Prompt::forText(const QString& caption, const QString& text, Commit commit, QWidget* parent) {
    auto* field = new QLineEdit;
    field->setMaxLength(1 << 22);
    field->setText(text);
    field->selectAll();
    auto* prompt = new Prompt(caption, field, parent);
    prompt->_commit = [field, commit = std::move(commit)] { return commit(field->text()); };
    return prompt;
}

Prompt* Prompt::forNumber(const QString& caption, int number, int least, Commit commit, QWidget* parent) {
    auto* field = new QSpinBox;
    field->setRange(least, std::numeric_limits<int>::max());
    field->setValue(number);
    field->selectAll();
    auto* prompt = new Prompt(caption, field, parent);
    prompt->_commit = [field, commit = std::move(commit)] { return commit(QString::number(field->value())); };
    return prompt;
}

Prompt* Prompt::forChoice(const QString& caption, const std::vector<Choice>& choices,
                          std::function<Result<void>(std::size_t)> commit, QWidget* parent) {
    auto* field = new QLineEdit;
    field->setPlaceholderText("Type to search");
    auto* list = new QTreeWidget;
    list->setAccessibleName("Choices");
    list->setColumnCount(2);
    list->setHeaderHidden(true);
    list->setRootIsDecorated(false);
    list->setFocusPolicy(Qt::NoFocus);
    list->setTextElideMode(Qt::ElideMiddle);
    list->header()->resizeSection(0, 200);
    list->setFixedHeight(static_cast<int>(std::clamp<std::size_t>(choices.size(), 2, 10)) * 24 + 4);
    auto* prompt = new Prompt(caption, field, parent);
    prompt->_layout->insertWidget(2, prompt->_list = list);
    prompt->_commit = [list, commit = std::move(commit)] {
        return list->currentItem() ? commit(list->currentItem()->data(0, Qt::UserRole).value<std::size_t>())
                                   : error("nothing fits that");
    };
    listFitting(*list, choices, {});
    connect(field, &QLineEdit::textChanged, list,
            [list, choices](const QString& typed) { listFitting(*list, choices, typed.trimmed()); });
    connect(list, &QTreeWidget::itemClicked, prompt, &Prompt::commit);
    return prompt;
}

void Prompt::popUp(QPoint place) {
    adjustSize();
    const QRect room = parentWidget()->window()->geometry().adjusted(8, 8, -8 - width(), -48 - height());
    move(std::max(std::min(place.x(), room.right()), room.left()),
         std::max(std::min(place.y(), room.bottom()), room.top()));
    show();
    setFocus();
}

void Prompt::commit() {
    const Result<void> taken = _commit();
    if (taken) {
        close();
        return;
    }
    _refusal->setText(sentence(taken.error().message));
    _refusal->show();
    adjustSize();
}

void Prompt::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        commit();
    } else if (_list &&
               (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown)) {
        // Not as an event, which would come back here if the list had no use for it.
        static_cast<QObject*>(_list)->event(event);
        event->accept();
    } else {
        QFrame::keyPressEvent(event);
    }
}

} // namespace gs::views
