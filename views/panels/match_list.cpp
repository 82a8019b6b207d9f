#include "views/panels/match_list.h"

#include "core/ops/op.h"
#include "views/drawing/theme.h"
#include "views/drawing/words.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace gs::views {
namespace {

/// A row has two lines: the operator or the port with its type, and then its name.
class MatchRows : public QAbstractListModel {
public:
    MatchRows(const Search& search, const Document& document, QObject* parent)
        : QAbstractListModel(parent), _search(search), _document(document) {}

    void refresh() {
        if (_matches == _search.matches())
            return;
        beginResetModel();
        _matches = _search.matches();
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(_matches.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
            return {};
        const Model& model = _document.model();
        const Selection& match = _matches[static_cast<std::size_t>(index.row())];
        const Shared<Node>& node = model.find(match.node);
        const Shared<Value>& tensor = model.find(node && !node->results.empty() ? node->results[0] : match.tensor);
        const std::string_view name = tensor ? std::string_view(tensor->name) : "";
        if (role == Qt::ToolTipRole)
            return toolTipFor(qtName(name));
        const char* const port = model.find(match.tensor) && model.producer(match.tensor) ? "Output" : "Input";
        return QStringList{match.tensor ? port
                           : node       ? qt(titleOf(*node))
                                        : "",
                           tensor ? typeLabel(tensor->type) : "", _document.shortName(name, 30)}
            .join('\n');
    }

private:
    const Search& _search;
    const Document& _document;
    std::vector<Selection> _matches;
};

class MatchDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {0, 42};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (option.state & (QStyle::State_Selected | QStyle::State_MouseOver))
            painter->fillRect(option.rect,
                              option.state & QStyle::State_Selected ? theme().accent.pale : theme().neutral.pale);
        const QStringList parts = index.data().toString().split('\n');
        const auto write = [&](const QRect& line, const QString& text, int size, const QColor& colour,
                               Qt::Alignment side) {
            painter->setFont(interfaceFont(size));
            painter->setPen(colour);
            QRect taken;
            painter->drawText(line, static_cast<int>(side | Qt::AlignVCenter),
                              painter->fontMetrics().elidedText(text, Qt::ElideMiddle, line.width()), &taken);
            return taken.width();
        };
        const QRect line(option.rect.left() + 15, option.rect.top() + 3, option.rect.width() - 25, 18);
        const int titleWidth = write(line, parts.value(0), 13, theme().text, Qt::AlignLeft);
        const QRect rest = line.adjusted(titleWidth + 8, 0, 0, 0);
        const bool hasRoomForShape = QFontMetrics(interfaceFont(11)).horizontalAdvance(parts.value(1)) <= rest.width();
        write(rest, hasRoomForShape ? parts.value(1) : parts.value(1).section(' ', 0, 0), 11, theme().muted,
              Qt::AlignRight);
        write(line.translated(0, 18), parts.value(2), 12, theme().muted, Qt::AlignLeft);
    }
};

} // namespace

MatchList::MatchList(Search& search, Document& document) : _search(search) {
    auto* rows = new MatchRows(search, document, this);
    setAccessibleName("Matches");
    setModel(rows);
    setItemDelegate(new MatchDelegate(this));
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAttribute(Qt::WA_Hover);
    const auto refresh = [this, rows] {
        rows->refresh();
        const std::optional<std::size_t> current = _search.current();
        setCurrentIndex(current ? rows->index(static_cast<int>(*current)) : QModelIndex());
        viewport()->update();
    };
    connect(&search, &Search::changed, this, refresh);
    connect(&document.selectionModel(), &SelectionModel::selectionChanged, this, refresh);
    for (const auto signal : {&QListView::clicked, &QListView::activated})
        connect(this, signal, this, [&search, &document](const QModelIndex& index) {
            document.selectionModel().reveal(search.matches()[static_cast<std::size_t>(index.row())]);
        });
}

void MatchList::paintEvent(QPaintEvent* event) {
    QListView::paintEvent(event);
    if (!_search.matches().empty() || _search.isSearching())
        return;
    QPainter painter(viewport());
    painter.setPen(theme().muted);
    painter.drawText(
        viewport()->rect().adjusted(15, 8, -12, 0), Qt::TextWordWrap,
        QString(_search.query().isEmpty() ? "" : "Nothing matches.\n\n") +
            "Search for part of a name, an operator such as conv, a shape such as 3x3, or a type such as i8.");
}

} // namespace gs::views
