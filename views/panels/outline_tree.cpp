#include "views/panels/outline_tree.h"

#include "core/ops/op.h"
#include "core/ops/schedule.h"
#include "views/drawing/theme.h"
#include "views/drawing/words.h"

#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

namespace gs::views {

namespace {

/// An item's title is followed by a quieter detail: a block's size, or as much of an operator's name as fits.
class OutlineDelegate : public QStyledItemDelegate {
public:
    static constexpr int detailRole = Qt::UserRole;

    OutlineDelegate(const Document& document, QObject* parent) : QStyledItemDelegate(parent), _document(document) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        constexpr int letterWidth = 6;
        constexpr int leastRoom = 24;
        QStyledItemDelegate::paint(painter, option, index);
        const QRect room =
            option.rect.adjusted(option.fontMetrics.horizontalAdvance(index.data().toString()) + 12, 0, -6, 0);
        if (room.width() < leastRoom)
            return;
        const std::string name = index.data(detailRole).toByteArray().toStdString();
        const QString detail =
            _document.shortName(name, static_cast<std::size_t>(std::max(room.width() / letterWidth, 8)));
        painter->setFont(interfaceFont(11));
        painter->setPen(theme().muted);
        painter->drawText(room, Qt::AlignRight | Qt::AlignVCenter,
                          painter->fontMetrics().elidedText(detail, Qt::ElideLeft, room.width()));
    }

private:
    const Document& _document;
};

} // namespace

OutlineTree::OutlineTree(Document& document) : _document(document) {
    setAccessibleName("Outline");
    setItemDelegate(new OutlineDelegate(document, this));
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setIndentation(14);
    setTextElideMode(Qt::ElideMiddle);
    connect(&document, &Document::loaded, this, [this] { _opened.clear(); });
    connect(&document, &Document::moved, this, &OutlineTree::rebuild);
    connect(&document.selectionModel(), &SelectionModel::graphChanged, this, &OutlineTree::rebuild);
    connect(&document.selectionModel(), &SelectionModel::selectionChanged, this, &OutlineTree::followSelection);
    connect(this, &QTreeWidget::itemExpanded, this, [this](QTreeWidgetItem* item) {
        _opened.insert(_outline.blocks[entryOf(*item).block].key);
        fill(*item);
    });
    connect(this, &QTreeWidget::itemCollapsed, this,
            [this](QTreeWidgetItem* item) { _opened.erase(_outline.blocks[entryOf(*item).block].key); });
    connect(this, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (!item || _isFollowing || !_document.isLoaded())
            return;
        const QScopedValueRollback following(_isFollowing, true);
        _document.selectionModel().reveal({entryOf(*item).node});
    });
}

void OutlineTree::showEvent(QShowEvent* event) {
    QTreeWidget::showEvent(event);
    rebuild();
}

const OutlineTree::Entry& OutlineTree::entryOf(const QTreeWidgetItem& item) const {
    return _entries.at(&item);
}

void OutlineTree::rebuild() {
    const QSignalBlocker quiet(selectionModel());
    clear();
    _entries.clear();
    _contents.clear();
    if (!isVisible() || !_document.isLoaded())
        return;
    const Model& model = _document.model();
    std::vector<NamedNode> nodes;
    for (const NodeId id : schedule(model, _document.shownGraph()))
        nodes.push_back({id, model[id].results.empty() ? std::string_view() : model[model[id].results[0]].name});
    _outline = outlineOf(nodes, unrollingsIn(_document.steps(StepNumber::None, _document.position())));
    for (const NamedNode& node : nodes) {
        _contents[_outline.blockOf[node.id]].push_back({{}, node.id});
        for (const BlockId block : _outline.around(_outline.blockOf[node.id]))
            if (_outline.blocks[block].first == node.id)
                _contents[_outline.blocks[block].parent].push_back({block, node.id});
    }
    _entries[invisibleRootItem()] = {};
    fill(*invisibleRootItem());
    followSelection();
}

void OutlineTree::fill(QTreeWidgetItem& item) {
    if (item.childCount() > 0)
        return;
    const Model& model = _document.model();
    QList<QTreeWidgetItem*> children;
    for (const Entry& entry : _contents[entryOf(item).block]) {
        auto* child = new QTreeWidgetItem;
        if (entry.block) {
            child->setText(0, qtName(_outline.blocks[entry.block].label, 60));
            child->setData(0, OutlineDelegate::detailRole,
                           QByteArray::number(static_cast<qulonglong>(_outline.blocks[entry.block].size)));
            child->setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
        } else {
            child->setText(0, qt(titleOf(model[entry.node])));
            child->setData(0, OutlineDelegate::detailRole, QByteArray::fromStdString(nameOf(model, model[entry.node])));
            child->setToolTip(0, toolTipFor(qtName(nameOf(model, model[entry.node]))));
        }
        _entries[child] = entry;
        children.append(child);
    }
    item.addChildren(children);
    for (QTreeWidgetItem* child : children)
        if (const BlockId block = entryOf(*child).block; block && _opened.contains(_outline.blocks[block].key))
            child->setExpanded(true);
}

void OutlineTree::followSelection() {
    const NodeId node = _document.selection().node;
    if (_isFollowing || !isVisible() || !node)
        return;
    const QScopedValueRollback following(_isFollowing, true);
    const auto leadsThere = [&](const Entry& entry) {
        return entry.block ? _outline.contains(entry.block, _outline.blockOf.valueAt(node)) : entry.node == node;
    };
    QTreeWidgetItem* item = invisibleRootItem();
    for (int index = 0; index < item->childCount(); ++index) {
        if (!leadsThere(entryOf(*item->child(index))))
            continue;
        item = item->child(index);
        if (!entryOf(*item).block)
            return setCurrentItem(item);
        item->setExpanded(true);
        index = -1;
    }
}

} // namespace gs::views
