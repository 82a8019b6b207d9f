#pragma once

#include "views/document/document.h"

#include <QAbstractListModel>

namespace gs::views {

/// One line of the timeline.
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
        Result,
        Distinction
    };

    Kind kind = Kind::Original;
    /// Its place in the pipeline.
    std::size_t pass = 0;
    /// Of a step, or the last one of a pass.
    StepNumber step = StepNumber::None;
    /// The steps of a pass, or the misses that a row stands for.
    std::size_t count = 0;
    /// Which miss, breakpoint, bug, branch, comparison or distinction it is.
    std::size_t item = 0;
    bool isOpen = false;

    bool isPoint() const { return kind == Kind::Original || kind == Kind::Step; }
    bool mayHaveBody() const { return kind >= Kind::Miss; }
};

/// The run as a list, without what is folded away. The breakpoints and the futures follow it.
class TimelineRows : public QAbstractListModel {
    Q_OBJECT

public:
    explicit TimelineRows(Document& document, QObject* parent);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

    const TimelineRow& rowAt(const QModelIndex& index) const { return _rows[static_cast<std::size_t>(index.row())]; }
    /// The row that the document's cursor is on. Invalid if that is folded away.
    QModelIndex cursorIndex() const;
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
    /// What the user opened or closed.
    std::map<Fold, bool> _folds;
};

} // namespace gs::views
