#pragma once

#include "core/rewrite/step.h"

#include <deque>

namespace gs {

/// A Timeline holds a model, all the steps that were ever made from it, and a cursor. Each step follows a parent, so a
/// new one in the past starts a fork, and the old steps stay.
class Timeline {
public:
    /// A point is the state after a step. The empty point is the original.
    using Point = Id<Step>;

    struct Entry {
        Point parent;
        Step step;
    };

    explicit Timeline(Model original) : _model(std::move(original)) {}

    /// The model is as it is at the cursor.
    const Model& model() const { return _model; }
    Point cursor() const { return _cursor; }

    const Step& operator[](Point point) const { return _entries[point.index()].step; }
    Point parent(Point point) const { return _entries[point.index()].parent; }

    /// A parent comes before its children.
    const std::deque<Entry>& entries() const { return _entries; }
    void setVerdict(Point point, Verdict verdict) { _entries[point.index()].step.verdict = std::move(verdict); }

    /// The step must have been made from the model as it is at `parent`. The cursor stays.
    Point add(Point parent, Step step);
    void seek(Point target) {
        carry(_model, _cursor, target);
        _cursor = target;
    }
    /// This takes any copy of the model from one point to another.
    void carry(Model& model, Point from, Point target) const;

private:
    std::size_t depthOf(Point point) const { return point ? toCount((*this)[point].number) : 0; }

    Model _model;
    std::deque<Entry> _entries;
    Point _cursor;
};

} // namespace gs
