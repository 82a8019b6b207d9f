#include "views/document/findings_cache.h"

#include "views/document/replanning.h"

namespace gs::views {

FindingsCache::FindingsCache(Document& document, std::span<const Pass> catalog, const Pass& byHand)
    : _document(document), _catalog(catalog), _byHand(byHand) {
    connect(&document, &Document::selectionChanged, this, &FindingsCache::ask);
}

void FindingsCache::ask() {
    const Selection selection = _document.selection();
    _job.cancel();
    _findings.clear();
    _isAsking = !_document.branch().comparison && (selection.pass || (selection.node && selection.side == Side::After));
    if (_isAsking) {
        const Pass* pass = selection.pass ? _document.plan().pipeline[*selection.pass].pass : nullptr;
        _job.start([=, this, model = _document.snapshot(), own = _document.plan().ownPasses(),
                    settings = RuleSettings{_document.plan().options.state, {}}](const Job::Link& link) {
            std::vector<Pass> passes(_catalog.begin(), _catalog.end());
            for (const Pass* written : own)
                passes.insert(passes.begin(), *written);
            link.post([this, findings = pass ? survey(*model, *pass, settings, link.stop())
                                             : findingsAround(*model, selection.node, passes, settings)] {
                _findings = findings;
                _isAsking = false;
                Q_EMIT changed();
            });
        });
    }
    Q_EMIT changed();
}

void FindingsCache::apply(const Finding& finding) {
    replan::applyNow(_document, *finding.rule, finding.root, _byHand);
}

} // namespace gs::views
