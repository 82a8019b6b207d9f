#include "views/panels/timeline_rows.h"

#include "views/words.h"

namespace gs::views {

using RowKind = TimelineRow::Kind;

TimelineRows::TimelineRows(Document& document, QObject* parent) : QAbstractListModel(parent), _document(document) {
    connect(&document, &Document::restarted, this, [this] {
        _folds.clear();
        rebuild();
    });
    connect(&document, &Document::progressed, this, &TimelineRows::rebuild);
    connect(&document, &Document::moved, this, [this] {
        if (cursorIndex().isValid())
            return;
        const auto holdsCursor = [&](const TimelineRow& row) {
            return row.kind == RowKind::Pass && row.step >= _document.position();
        };
        rebuild();
        if (const auto pass = std::ranges::find_if(_rows, holdsCursor); pass != _rows.end() && !pass->isOpen)
            toggle(*pass);
    });
}

int TimelineRows::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(_rows.size());
}

QVariant TimelineRows::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    const TimelineRow& row = rowAt(index);
    const TimelineText text = textOf(row);
    QStringList parts{text.number, text.title, text.subject, text.summary, text.body};
    if (text.verdict)
        parts.append(qt(toString(*text.verdict)));
    parts.removeAll({});
    if (role == Qt::DisplayRole)
        return parts.join(' ');
    if (row.kind == RowKind::Pass)
        return toolTipFor(qt(_document.pipeline()[row.pass]->summary));
    return toolTipFor(parts.mid(text.number.isEmpty() ? 0 : 1).join('\n'));
}

QModelIndex TimelineRows::cursorIndex() const {
    const auto found = std::ranges::find_if(_rows, [&](const TimelineRow& row) {
        return (row.kind == RowKind::Step || row.kind == RowKind::Original) && row.step == _document.position();
    });
    return found == _rows.end() ? QModelIndex() : index(static_cast<int>(found - _rows.begin()));
}

void TimelineRows::toggle(const TimelineRow& row) {
    _folds[{row.pass, row.kind}] = !row.isOpen;
    rebuild();
}

bool TimelineRows::isOpen(Fold fold, bool byDefault) const {
    const auto chosen = _folds.find(fold);
    return chosen == _folds.end() ? byDefault : chosen->second;
}

void TimelineRows::rebuild() {
    beginResetModel();
    _rows = {{RowKind::Original}};
    const std::vector<PassResult>& results = _document.results();
    std::size_t before = 0;
    for (std::size_t pass = 0; pass < _document.pipeline().size(); ++pass) {
        const std::size_t steps = pass < results.size() ? results[pass].steps : _document.stepCount() - before;
        addPass(pass, before, steps);
        before += steps;
    }
    if (!_document.pipeline().empty())
        _rows.push_back({RowKind::Result, 0, StepNumber{before}});
    endResetModel();
}

void TimelineRows::addPass(std::size_t pass, std::size_t stepsBefore, std::size_t steps) {
    // A long pass starts folded, so that the whole pipeline can be seen.
    constexpr std::size_t fewSteps = 12;
    const StepNumber last{stepsBefore + steps};
    const bool holdsCursor = toCount(_document.position()) > stepsBefore && _document.position() <= last;
    const bool isShown = isOpen({pass, RowKind::Pass}, steps <= fewSteps || holdsCursor);
    _rows.push_back({RowKind::Pass, pass, last, steps, 0, isShown});
    if (!isShown)
        return;
    for (std::size_t number = stepsBefore + 1; number <= toCount(last); ++number)
        _rows.push_back({RowKind::Step, pass, StepNumber{number}});
    if (pass >= _document.results().size())
        return;
    addMisses(pass, last);
    if (!explain(_document.results()[pass].ending).empty())
        _rows.push_back({RowKind::Note, pass, last});
}

void TimelineRows::addMisses(std::size_t pass, StepNumber last) {
    constexpr std::size_t fewMisses = 4;
    const std::size_t count = _document.results()[pass].misses.size();
    if (count == 0)
        return;
    const bool isShown = isOpen({pass, RowKind::Misses}, count <= fewMisses);
    _rows.push_back({RowKind::Misses, pass, last, count, 0, isShown});
    for (std::size_t miss = 0; isShown && miss < count; ++miss)
        _rows.push_back({RowKind::Miss, pass, last, 1, miss});
}

TimelineText TimelineRows::passText(const TimelineRow& row) const {
    const bool hasEnded = row.pass < _document.results().size();
    TimelineText text{.title = qt(_document.pipeline()[row.pass]->name), .summary = qt(counted(row.count, "step"))};
    if (row.count == 0)
        text.summary = !hasEnded ? "" : _document.results()[row.pass].misses.empty() ? "nothing to do" : "no steps";
    // The worst of its steps' verdicts.
    for (std::size_t number = toCount(row.step) - row.count + 1; number <= toCount(row.step); ++number) {
        const Step& step = _document.step(StepNumber{number});
        const bool isWorse = !text.verdict || (!step.verdict.agrees() && !text.verdict->isDifferent());
        if (!step.isSkipped && isWorse && (hasEnded || step.verdict.isDifferent()))
            text.verdict = step.verdict;
    }
    return text;
}

TimelineText TimelineRows::textOf(const TimelineRow& row) const {
    switch (row.kind) {
    case RowKind::Original:
        return {.title = "Original", .summary = qt(counted(_document.original()->nodeCount(), "operator"))};
    case RowKind::Pass: return passText(row);
    case RowKind::Step: {
        const Step& step = _document.step(row.step);
        return {.number = QString::number(toCount(row.step)),
                .title = qt(step.rule->name),
                .subject = qtName(step.subject),
                .summary = step.isSkipped ? "skipped" : "",
                .verdict = step.isSkipped ? std::nullopt : std::optional(step.verdict)};
    }
    case RowKind::Misses: return {.title = "Missed here", .summary = QString::number(row.count)};
    case RowKind::Miss: {
        const Missed& miss = _document.results()[row.pass].misses[row.miss];
        return {.title = qt(miss.rule->name),
                .subject = qtName(miss.culpritName),
                .body = capitalized(qt(miss.reason)) + '.'};
    }
    case RowKind::Note:
        return {.title = "Ended early", .body = capitalized(qt(explain(_document.results()[row.pass].ending))) + '.'};
    case RowKind::Result: break;
    }
    if (!_document.finalVerdict())
        return {.title = "Result", .summary = _document.isWorking() ? "working…" : "stopped"};
    return {.title = "Result",
            .summary = qt(counted(_document.finalOperatorCount(), "operator")),
            .body = _document.finalVerdict()->agrees() ? ""
                                                       : "Whole model " + qt(toString(*_document.finalVerdict())) + '.',
            .verdict = _document.finalVerdict()};
}

} // namespace gs::views
