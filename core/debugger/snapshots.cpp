#include "core/debugger/snapshots.h"

namespace gs {

Shared<Model> Snapshots::atCursorOf(const Timeline& timeline) {
    std::unique_lock lock(_spare->mutex);
    std::unique_ptr<Model> model = std::move(_spare->model);
    const Timeline::Point from = _spare->point;
    lock.unlock();
    if (model)
        timeline.carry(*model, from, timeline.cursor());
    else
        model = std::make_unique<Model>(timeline.model());
    return {model.release(), [spare = _spare, point = timeline.cursor()](Model* finished) {
                std::unique_ptr<Model> exchanged(finished);
                const std::scoped_lock guard(spare->mutex);
                spare->model.swap(exchanged);
                spare->point = point;
            }};
}

} // namespace gs
