#pragma once

#include "core/rewrite/findings.h"
#include "views/document/document.h"

namespace gs::views {

/// The FindingsCache asks the rules, off the GUI thread, what they say of the selected node or pass in the model at the
/// cursor.
class FindingsCache : public QObject {
    Q_OBJECT

public:
    explicit FindingsCache(Document& document);

    Document& document() const { return _document; }

    bool isAsking() const { return _isAsking; }
    /// The findings are empty while the rules are being asked.
    const std::vector<Finding>& findings() const { return _findings; }

Q_SIGNALS:
    /// This is emitted when the selection or the findings change.
    void changed();

private:
    void ask();
    void take(std::vector<Finding> findings);

    Document& _document;

    std::vector<Finding> _findings;
    bool _isAsking = false;
    Job _job;
};

} // namespace gs::views
