#pragma once

#include "views/document/problems.h"

#include <QListWidget>

namespace gs::views {

/// The ProblemList shows what the edits have left wrong. A click goes to the operator.
class ProblemList : public QListWidget {
    Q_OBJECT

public:
    ProblemList(Document& document, Problems& problems);
};

} // namespace gs::views
