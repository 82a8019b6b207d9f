#pragma once

#include "core/ops/infer/operation.h"

// A QLinear operator dequantizes its operands, does what a float operator does, and quantizes the result.
namespace gs::onnx {

/// An operator that is not of that kind is its own float operator.
Op floatOperatorOf(Op op);

/// A FloatForm is the definition of such a node.
struct FloatForm {
    /// The scale and the zero point of an operand are the two operands behind it.
    struct Operand {
        Slot slot;
        /// A list of scales runs along this axis.
        Dim axis = 0;
    };

    Op op{};
    Record attributes;
    std::vector<Operand> operands;
    /// The bias is of i32, and has the product of both operands' scales, times this factor.
    std::optional<Slot> bias;
    float biasFactor = 1;
    /// The result's zero point is the operand behind its scale. Without a scale, the result stays in float.
    Slot resultScale;
};

FloatForm floatFormOf(const Operation& op);

} // namespace gs::onnx
