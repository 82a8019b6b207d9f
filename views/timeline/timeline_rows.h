#pragma once

#include "views/document/document.h"

#include <QAbstractListModel>

namespace gs::views {

/// A TimelineRow is one line of the timeline.
struct TimelineRow {
    enum class Kind : std::uint8_t {
        Original,
        Pass,
        Step,
        Misses,
        AddPass,
        Breakpoints,
        Breakpoint,
        Branches,
        Branch,
        Comparison,
        OtherModel,
        Miss,
        Note,
        Bug,
        Warning,
        Result,
        Distinction
    };

    Kind kind = Kind::Original;
    /// This is the pass's position in the pipeline.
    std::size_t pass = 0;
    /// This is the number of the row's step, or of the last step of its pass.
    StepNumber step = StepNumber::None;
    /// This counts the steps of a pass, or the misses that a row stands for.
    std::size_t count = 0;
    /// This says which miss, breakpoint, bug, warning, branch, comparison or distinction the row shows.
    std::size_t item = 0;
    bool isOpen = false;

    bool isPoint() const { return kind == Kind::Original || kind == Kind::Step; }
    bool mayHaveBody() const { return kind >= Kind::Miss; }
};

/// TimelineRows lists the run, without what is folded away. The breakpoints and the branches follow it.
class TimelineRows : public QAbstractListModel {
    Q_OBJECT

public:
    explicit TimelineRows(Document& document, QObject* parent);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

    const TimelineRow& rowAt(const QModelIndex& index) const { return _rows[static_cast<std::size_t>(index.row())]; }
    /// This is the row that the document's cursor is on. The index is invalid if that row is folded away.
    QModelIndex cursorIndex() const;
    bool isAtCursor(const TimelineRow& row) const;
    void toggle(const TimelineRow& row);

private:
    using Fold = std::pair<std::size_t, TimelineRow::Kind>;

    void rebuild();
    void addRun();
    void addBranches();
    void addPass(std::size_t pass, std::size_t stepsBefore, std::size_t steps);
    void addMisses(std::size_t pass, StepNumber last);
    void addList(TimelineRow::Kind kind, std::size_t count);
    bool isOpen(Fold fold, bool byDefault) const;

    Document& _document;
    std::vector<TimelineRow> _rows;
    /// This records what the user opened or closed.
    std::map<Fold, bool> _folds;
    StepNumber _lastPosition = StepNumber::None;
};

} // namespace gs::views
