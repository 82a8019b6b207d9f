#pragma once

#include "core/ir/model.h"
#include "core/ops/op.h"

namespace gs::tflite {

/// An Overwrite is a place where TensorFlow Lite's builtin kernels write over a tensor that is still needed.
/// Its planner lets a result share an operand's memory. Before a kernel may write there, it counts the readers of that
/// operand and of the first tensor in the memory, but not those of the tensors in between.
struct Overwrite {
    NodeId writer;
    /// The writer puts its result into the memory of this operand.
    Slot operand;
    ValueId victim;
};

std::vector<Overwrite> findOverwrites(const Model& model);

} // namespace gs::tflite
