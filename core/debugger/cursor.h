#pragma once

#include "core/debugger/comparison.h"
#include "core/debugger/snapshots.h"
#include "core/debugger/step_line.h"

namespace gs {

/// The Cursor keeps the model as it is at one point of the timeline, and the change that is shown there.
class Cursor {
public:
    Cursor() = default;
    Cursor(Shared<Model> original, std::vector<Timeline::Entry> steps);

    Timeline& timeline() { return _timeline; }
    const Timeline& timeline() const { return _timeline; }

    /// The change that is shown starts at `base`, which is at most the step before `position`.
    void moveTo(const Branch& branch, StepNumber position, StepNumber base);
    /// The model becomes the other one of the comparison, until the cursor is moved.
    void showComparison(const Comparison& comparison);

    const Model& model() const { return _snapshotIsModel ? *_snapshot : _timeline.model(); }
    /// This is the same model for work on other threads, which all share one copy.
    const Shared<Model>& snapshot() const;

    StepNumber base() const { return _base; }
    const Patch& shownPatch() const;

private:
    Shared<Model> _original;
    Timeline _timeline{Model()};
    StepNumber _base = StepNumber::None;
    /// This patch is there where more is shown than the one step that led to the cursor.
    std::optional<Patch> _composedPatch;
    mutable Snapshots _snapshots;
    mutable Shared<Model> _snapshot;
    /// A comparison's model is at no point of the timeline.
    bool _snapshotIsModel = false;
};

} // namespace gs
