#pragma once

#include "core/rewrite/pipeline.h"

namespace gs {

/// An operator that loses too much in eight bits can be given one of these.
enum class WiderType : bool { Int16, Float };

/// A Widening has the steps to change so that an operator computes in a wider type.
struct Widening {
    WiderType type;
    /// There are none if the run has not quantized the operator, if that cannot have the type, or if it would not help.
    std::vector<const Step*> steps;

    /// The steps have made the model. The operator's readers or those before it are widened too, if the loss is in
    /// the tensor between them.
    static Widening of(const TensorLoss& loss, WiderType type, std::span<const Step* const> steps, const Model& model);

    /// These are the words of a command that do the same.
    std::string flags() const;
};

/// This tells whether the step has quantized an operator that can have the type instead.
bool canBeWidened(const Step& step, WiderType type, const Model& model);

} // namespace gs
