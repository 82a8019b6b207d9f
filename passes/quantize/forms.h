#pragma once

#include "core/ops/op.h"
#include "core/verify/calibration.h"

namespace gs::passes {

/// The ResultScale says where the result of an integer operator gets its scale from.
enum class ResultScale : std::uint8_t {
    /// It has its own, to which each operand is rescaled.
    OfTerms,
    /// It has its own, to which a product of the operands is rescaled.
    OfProduct,
    /// The same holds, and the weights have a scale for each channel.
    OfLayer,
    /// It has its own, and the kernel looks the result up.
    OfTable,
    /// It is that of all the data operands.
    Tied,
    /// The kernel has it built in, for results from 0 to 1 or from -1 to 1.
    ZeroToOne,
    MinusOneToOne,
    /// The result is an index or a size.
    None,
};

enum class Widths : bool { BytesOnly, BytesAndShorts };

/// An IntegerForm is what TensorFlow Lite's kernels can do of an operator in integers.
struct IntegerForm {
    Op op;
    ResultScale resultScale;
    Widths widths;

    /// The result is empty unless the kernel has its scale built in.
    std::optional<Interval> fixedRange(ElementType element) const;
};

/// The result is null for an operator that has none.
const IntegerForm* integerFormOf(Op op);

} // namespace gs::passes
