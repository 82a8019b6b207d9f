#pragma once

#include "core/rewrite/builder.h"

// Many rules ask these questions. Each comes with its reasons for a no, which a rule lists among its own guards.
namespace gs::passes {

/// This gives the elements of a plain float32 constant. `role` names the operand in the reason, as in "filter".
OrMiss<Floats> floatConstant(NodeRef owner, ValueRef value, std::string_view role);
inline const Guards constantGuards{
    "its {filter} is stored compressed; expand-weights undoes that",
    "its {filter} is not a constant",
    "its {bias} is {f16}, not f32",
};

/// This checks that nothing but its one reader needs the node's result.
OrMiss<void> usedOnce(NodeRef node);
inline const Guards usedOnceGuards{"its result is also an output", "its result is also used elsewhere"};

OrMiss<void> isFloat32(NodeRef node);
inline const Guards float32Guards{
    "it computes in {i8}, where the rounding would change; rewrite the float model, then quantize",
};

/// This checks that a stored number means the same in both values.
OrMiss<void> sameScale(NodeRef culprit, ValueRef a, ValueRef b);
inline const Guards scaleGuards{"it changes the scale or the zero point", "its data has a scale for each channel"};

/// Old converters declare a fixed shape even where the data decides it. This looks for such a cause upstream.
OrMiss<void> hasTrueShape(NodeRef reader, ValueRef value, Builder& builder);
inline const Guards trueShapeGuards{
    "the shape of its input comes from the {Where \"found\"}, and may differ from what the file declares",
};

/// This drafts a RESHAPE to a shape with at most one dynamic dimension.
OrMiss<Draft> reshapeTo(Builder& builder, ValueRef input, const Shape& shape);
inline const Guards reshapeGuards{"a Reshape to {[?,?]} would need a shape that is computed while the model runs"};

/// The Builder gives these where a rule asks it to let one tensor stand for another.
inline const Guards redirectGuards{
    "it changes the scale or the type",
    "its result is an output, which must stay a tensor of its own",
};

/// The Builder gives these where a rule asks whether it affords what it would add.
inline const Guards budgetGuards{
    "it would add about {300000} operators, and the budget has room for {250000}",
    "it would add {1526} MiB of constants, and the budget has room for {512}",
};

/// This tells whether two tensors have one shape whenever they have as many elements.
bool sameShapeGivenSize(const Shape& a, const Shape& b);
/// This tells whether the node is a RESHAPE, a SQUEEZE or an EXPAND_DIMS.
bool onlyReshapes(NodeRef node);
/// This tells whether PACK and UNPACK take the type in every runtime.
bool isPackable(ElementType element);

} // namespace gs::passes
