#include "core/debugger/timeline.h"

namespace gs {

Timeline::Point Timeline::add(Point parent, Step step) {
    _entries.push_back({parent, std::move(step)});
    return Point(_entries.size() - 1);
}

void Timeline::carry(Model& model, Point from, Point target) const {
    std::vector<Point> ahead;
    while (from != target) {
        if (depthOf(from) > depthOf(target)) {
            model.revert((*this)[from].patch);
            from = parent(from);
        } else {
            ahead.push_back(target);
            target = parent(target);
        }
    }
    for (; !ahead.empty(); ahead.pop_back()) {
        from = ahead.back();
        model.apply((*this)[from].patch);
    }
}

} // namespace gs
