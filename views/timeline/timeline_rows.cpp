#include "views/timeline/timeline_rows.h"

#include "core/rewrite/findings.h"
#include "views/drawing/words.h"
#include "views/timeline/timeline_text.h"

namespace gs::views {

using RowKind = TimelineRow::Kind;

TimelineRows::TimelineRows(Document& document, QObject* parent) : QAbstractListModel(parent), _document(document) {
    connect(&document, &Document::loaded, this, [this] { _folds.clear(); });
    connect(&document, &Document::replanned, this, &TimelineRows::rebuild);
    connect(&document, &Document::breakpointsChanged, this, &TimelineRows::rebuild);
    connect(&document, &Document::progressed, this, &TimelineRows::rebuild);
    connect(&document, &Document::moved, this, [this] {
        // At the result, the passes that only the cursor had opened close again.
        if (_document.showsResult() && _document.position() != _lastPosition)
            rebuild();
        _lastPosition = _document.position();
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
    const TimelineText text = textOf(_document, row);
    QStringList parts{text.number, text.title, text.subject, qtName(text.name), text.summary, text.body};
    if (text.misses > 0)
        parts.append(QString("%1 missed").arg(text.misses));
    if (text.verdict)
        parts.append(qt(toString(*text.verdict)));
    parts.removeAll({});
    if (role == Qt::DisplayRole)
        return parts.join(' ');
    if (row.kind == RowKind::Pass)
        return toolTipFor(qt(_document.plan().pipeline[row.pass].summary()) + '\n' + parts.mid(1).join(", "));
    return toolTipFor(parts.mid(text.number.isEmpty() ? 0 : 1).join('\n'));
}

bool TimelineRows::isAtCursor(const TimelineRow& row) const {
    if (_document.comparison())
        return row.kind == RowKind::OtherModel;
    return _document.showsResult() ? row.kind == RowKind::Result : row.isPoint() && row.step == _document.position();
}

QModelIndex TimelineRows::cursorIndex() const {
    const auto found = std::ranges::find_if(_rows, std::bind_front(&TimelineRows::isAtCursor, this));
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
    if (const Comparison* comparison = _document.comparison()) {
        _rows.push_back({RowKind::OtherModel});
        addList(RowKind::Distinction, comparison->distinctions.size());
    } else {
        addRun();
    }
    if (!_document.breakpoints().empty()) {
        _rows.push_back({RowKind::Breakpoints});
        addList(RowKind::Breakpoint, _document.breakpoints().size());
    }
    if (_document.branches().size() + _document.comparisons().size() > 1)
        addBranches();
    endResetModel();
}

void TimelineRows::addBranches() {
    _rows.push_back({RowKind::Branches});
    for (const BranchId id : _document.branches().ids())
        if (!_document.branches()[id].isSuperseded || id == _document.place().branch)
            _rows.push_back({.kind = RowKind::Branch, .item = id.index()});
    addList(RowKind::Comparison, _document.comparisons().size());
}

void TimelineRows::addList(RowKind kind, std::size_t count) {
    for (std::size_t item = 0; item < count; ++item)
        _rows.push_back({.kind = kind, .item = item});
}

void TimelineRows::addRun() {
    const std::vector<PassResult>& results = _document.results();
    std::size_t before = 0;
    for (std::size_t pass = 0; pass < _document.plan().pipeline.size(); ++pass) {
        const std::size_t steps = pass < results.size() ? results[pass].steps : _document.stepCount() - before;
        addPass(pass, before, steps);
        before += steps;
    }
    _rows.push_back({RowKind::AddPass});
    if (!_document.plan().pipeline.empty())
        _rows.push_back({RowKind::Result, 0, StepNumber{before}});
}

void TimelineRows::addPass(std::size_t pass, std::size_t stepsBefore, std::size_t steps) {
    // A long pass starts folded, so that the whole pipeline can be seen.
    constexpr std::size_t fewSteps = 12;
    const StepNumber last{stepsBefore + steps};
    const bool holdsCursor =
        !_document.showsResult() && toCount(_document.position()) > stepsBefore && _document.position() <= last;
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
    for (std::size_t bug = 0; bug < _document.results()[pass].bugs.size(); ++bug)
        _rows.push_back({RowKind::Bug, pass, last, 0, bug});
    for (std::size_t warning = 0; warning < _document.results()[pass].warnings.size(); ++warning)
        _rows.push_back({RowKind::Warning, pass, last, 0, warning});
}

void TimelineRows::addMisses(std::size_t pass, StepNumber last) {
    constexpr std::size_t fewMisses = 4;
    const std::vector<Missed>& misses = _document.results()[pass].misses;
    if (misses.empty())
        return;
    const auto groups = groupsOf(misses);
    const bool isShown = isOpen({pass, RowKind::Misses}, groups.size() <= fewMisses);
    _rows.push_back({RowKind::Misses, pass, last, misses.size(), 0, isShown});
    for (const auto& group : std::span(groups).first(isShown ? groups.size() : 0))
        _rows.push_back({RowKind::Miss, pass, last, group.size(), static_cast<std::size_t>(group[0] - misses.data())});
}

} // namespace gs::views
