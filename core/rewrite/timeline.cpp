#include "core/rewrite/timeline.h"

namespace gs {

Timeline::Point Timeline::add(Point parent, Step step) {
    _entries.push_back({parent, depthOf(parent) + 1, std::move(step)});
    return Point(_entries.size() - 1);
}

void Timeline::seek(Point target) {
    std::vector<Point> ahead;
    while (_cursor != target) {
        if (depthOf(_cursor) > depthOf(target)) {
            _model.revert((*this)[_cursor].patch);
            _cursor = parent(_cursor);
        } else {
            ahead.push_back(target);
            target = parent(target);
        }
    }
    for (; !ahead.empty(); ahead.pop_back()) {
        _cursor = ahead.back();
        _model.apply((*this)[_cursor].patch);
    }
}

} // namespace gs
