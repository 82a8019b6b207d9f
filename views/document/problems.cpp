#include "views/document/problems.h"

namespace gs::views {

Problems::Problems(Document& document)
    : _document(document), _job([this](const Error& cause) {
          take({});
          _document.tellFailure("The search for problems", cause);
      }) {
    connect(&document, &Document::moved, this, &Problems::look);
}

void Problems::look() {
    _job.cancel();
    if (!_document.findStep(&Step::isEdit))
        return take({});
    _isLooking = true;
    _job.start([this, model = _document.snapshot(), original = _document.original()](const Job::Link& link) {
        link.post([this, found = edit::problemsIn(*model, *original)] { take(found); });
    });
}

void Problems::take(std::vector<edit::Problem> found) {
    _isLooking = false;
    if (!std::exchange(_found, std::move(found)).empty() || !_found.empty())
        Q_EMIT changed();
}

} // namespace gs::views
