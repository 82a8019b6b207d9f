#include "core/debugger/cursor.h"

namespace gs {

Cursor::Cursor(Shared<Model> original, std::vector<Timeline::Entry> steps)
    : _original(std::move(original)), _timeline(*_original) {
    for (Timeline::Entry& entry : steps)
        _timeline.add(entry.parent, std::move(entry.step));
}

void Cursor::moveTo(const Branch& branch, StepNumber position, StepNumber base) {
    _snapshot = position == StepNumber::None ? _original : nullptr;
    _snapshotIsModel = false;
    _timeline.seek(branch.pointAfter(position));
    _base = base;

    _composedPatch.reset();
    if (base != stepBefore(position)) {
        std::vector<const Patch*> patches;
        for (const Step* step : StepLine(_timeline, branch).between(base, position))
            patches.push_back(&step->patch);
        _composedPatch = composePatches(patches);
    }
}

void Cursor::showComparison(const Comparison& comparison) {
    Model other = *_original;
    other.apply(comparison.patch);
    _snapshot = share(std::move(other));
    _snapshotIsModel = true;
    _timeline.seek({});
    _base = StepNumber::None;
    _composedPatch = comparison.patch;
}

const Shared<Model>& Cursor::snapshot() const {
    if (!_snapshot)
        _snapshot = _snapshots.atCursorOf(_timeline);
    return _snapshot;
}

const Patch& Cursor::shownPatch() const {
    static const Patch nothing;
    if (_composedPatch)
        return *_composedPatch;
    return _timeline.cursor() ? _timeline[_timeline.cursor()].patch : nothing;
}

} // namespace gs
