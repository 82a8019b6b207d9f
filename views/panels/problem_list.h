#pragma once

#include "views/document/analyses.h"
#include "views/document/problems.h"

#include <QListWidget>

namespace gs::views {

/// The ProblemList shows what blocks the export, and what the target refuses. A click goes to the operator.
class ProblemList : public QListWidget {
    Q_OBJECT

public:
    ProblemList(Analyses& analyses, Problems& problems);

    std::size_t placeCount() const;

Q_SIGNALS:
    void refreshed();

private:
    void refresh();
    void addRow(std::vector<NodeId> nodes, const QString& reason);
    void visit(const QListWidgetItem* item);

    Analyses& _analyses;
    Problems& _problems;
    /// Each row has its operators.
    std::vector<std::vector<NodeId>> _rows;
};

} // namespace gs::views
