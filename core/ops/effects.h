#pragma once

#include "core/ops/op.h"

namespace gs {

/// This tells whether the node reads or writes a variable tensor.
bool touchesState(const Overlay& model, const Node& node);

/// This class tells which nodes do more than compute their results, so that they must stay, and keep their turn.
class Effects {
public:
    explicit Effects(const Overlay& model) : _model(model) {}

    bool in(const Node& node);
    bool in(GraphId graph);

private:
    const Overlay& _model;
    std::map<GraphId, bool> _known;
};

} // namespace gs
