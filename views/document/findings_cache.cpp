#include "views/document/findings_cache.h"

namespace gs::views {

FindingsCache::FindingsCache(Document& document)
    : _document(document), _job([this](const Error& cause) {
          take({});
          _document.tellFailure("Asking the rules", cause);
      }) {
    connect(&document.selectionModel(), &SelectionModel::selectionChanged, this, &FindingsCache::ask);
}

void FindingsCache::ask() {
    const Selection& selection = _document.selection();
    const Plan& plan = _document.plan();
    RuleSettings settings = plan.options.ruleSettings();
    if (const Step* next = _document.nextStep() ? _document.nextStep() : _document.currentStep())
        settings.calibration = next->calibration;
    _job.cancel();
    _findings.clear();
    _isAsking = !_document.comparison() && (selection.pass || (selection.node && selection.side == Side::After));

    Q_EMIT changed();

    if (_isAsking && selection.pass) {
        const Pass* pass = plan.pipeline[*selection.pass].pass();
        _job.start([=, this, model = _document.snapshot()](const Job::Link& link) {
            const std::vector<Finding> found =
                pass ? findAllPlaces(*model, *pass, settings, link.stop()) : std::vector<Finding>();
            link.post([this, found] { take(found); });
        });
    } else if (_isAsking) {
        std::vector<const Pass*> passes = _document.registry().catalog();
        for (const Pass* own : plan.ownPasses())
            passes.insert(passes.begin(), own);
        _job.start([=, this, model = _document.snapshot(), node = selection.node](const Job::Link& link) {
            link.post([this, found = findingsAround(*model, node, passes, settings)] { take(found); });
        });
    }
}

void FindingsCache::take(std::vector<Finding> findings) {
    _findings = std::move(findings);
    _isAsking = false;
    Q_EMIT changed();
}

} // namespace gs::views
