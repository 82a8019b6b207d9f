#include "core/debugger/history.h"

#include <algorithm>

namespace gs {

void History::remember(Place current) {
    if (past.empty() || past.back() != current)
        past.push_back(current);
    undone.clear();
}

bool History::canUndo(Place current) const {
    return current.position != StepNumber::None || std::ranges::count(past, current) < std::ssize(past);
}

Place History::undo(Place current) {
    undone.push_back(current);
    while (!past.empty()) {
        const Place earlier = past.back();
        past.pop_back();
        if (earlier != current)
            return earlier;
    }
    // A run that was made without the window has no history but its steps.
    return {current.branch, stepBefore(current.position)};
}

Place History::redo(Place current) {
    past.push_back(current);
    const Place later = undone.back();
    undone.pop_back();
    return later;
}

} // namespace gs
