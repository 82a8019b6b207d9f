#pragma once

#include "core/edit/problems.h"
#include "views/document/document.h"

namespace gs::views {

/// This class finds, off the GUI thread, what blocks the export of the model at the cursor: what edits have left wrong,
/// and in the result of a run, the operators that were not lowered.
class Problems : public QObject {
    Q_OBJECT

public:
    explicit Problems(Document& document);

    bool isLooking() const { return _isLooking; }
    /// During a search, these are still the problems of an earlier state.
    const std::vector<edit::Problem>& all() const { return _found; }

Q_SIGNALS:
    void changed();

private:
    void look();
    void take(std::vector<edit::Problem> found);

    Document& _document;
    std::vector<edit::Problem> _found;
    bool _isLooking = false;
    Job _job;
};

} // namespace gs::views
