#pragma once

#include "core/rewrite/findings.h"
#include "views/document/document.h"

namespace gs::views {

/// Asks the rules, off the GUI thread, what they say of the selected node or pass in the model at the cursor.
class FindingsCache : public QObject {
    Q_OBJECT

public:
    /// `byHand` is the pass that holds steps which are applied where there is no other.
    FindingsCache(Document& document, std::span<const Pass> catalog, const Pass& byHand);

    Document& document() const { return _document; }
    std::span<const Pass> catalog() const { return _catalog; }
    bool isAsking() const { return _isAsking; }
    /// Empty while it is asking.
    const std::vector<Finding>& findings() const { return _findings; }
    void apply(const Finding& finding);

Q_SIGNALS:
    /// The selection or the findings have.
    void changed();

private:
    void ask();

    Document& _document;
    std::span<const Pass> _catalog;
    const Pass& _byHand;
    std::vector<Finding> _findings;
    bool _isAsking = false;
    Job _job;
};

} // namespace gs::views
