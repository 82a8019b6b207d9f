#pragma once

#include "views/document/document.h"
#include "views/drawing/layout/outline.h"

#include <QTreeWidget>

namespace gs::views {

/// The OutlineTree lists the shown graph by its name scopes and unrollings. A click goes to an operator.
class OutlineTree : public QTreeWidget {
    Q_OBJECT

public:
    explicit OutlineTree(Document& document);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// An Entry is a block, or an operator.
    struct Entry {
        BlockId block;
        NodeId node;
    };

    void rebuild();
    /// The items of a block are made when it is first opened.
    void fill(QTreeWidgetItem& item);
    const Entry& entryOf(const QTreeWidgetItem& item) const;
    void followSelection();

    Document& _document;
    Outline _outline;
    /// Each block has its entries in running order. The empty block stands for the graph.
    std::map<BlockId, std::vector<Entry>> _contents;
    std::map<const QTreeWidgetItem*, Entry> _entries;
    std::set<BlockKey> _opened;
    bool _isFollowing = false;
};

} // namespace gs::views
