#include "views/document/problems.h"
#include "core/debugger/outlook.h"

namespace gs::views {

Problems::Problems(Document& document)
    : _document(document), _job([this](const Error& cause) {
          take({});
          _document.tellFailure("The search for problems", cause);
      }) {
    connect(&document, &Document::moved, this, &Problems::look);
    // A run without steps ends where the cursor is.
    connect(&document, &Document::progressed, this, [this] {
        if (_document.isAtEnd() && !_document.currentStep())
            look();
    });
}

void Problems::look() {
    _job.cancel();
    const bool isEdited = _document.findStep(&Step::isEdit) != nullptr;
    // Before the end, a later step may yet lower an operator.
    const bool isFinal = _document.showsResult() || (_document.isAtEnd() && !_document.currentStep());
    if (!isEdited && !isFinal)
        return take({});

    _isLooking = true;
    _job.start([=, this, model = _document.snapshot(), original = _document.original()](const Job::Link& link) {
        std::vector<edit::Problem> found;
        if (isEdited)
            found = edit::problemsIn(*model, *original);
        if (isFinal)
            std::ranges::move(findUnloweredOperators(*model), std::back_inserter(found));
        link.post([this, found] { take(found); });
    });
}

void Problems::take(std::vector<edit::Problem> found) {
    _isLooking = false;
    if (!std::exchange(_found, std::move(found)).empty() || !_found.empty())
        Q_EMIT changed();
}

} // namespace gs::views
