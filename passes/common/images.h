#pragma once

#include "core/ops/infer/geometry.h"
#include "core/rewrite/builder.h"

// Rules about convolutions and pools share these.
namespace gs::passes {

/// This makes a Pad's operand from the margins above, below, left and right.
ValueRef imageMargins(const Ints& margins, Builder& builder);

/// On a dynamic axis, what SAME adds is known only for a stride of 1.
bool hasKnownPadding(const Window& window);

/// XNNPACK pads a convolution wrongly under SAME where a filter of more than one pixel stops short of the image's end.
bool sameWouldMislead(Op op, const Window2D& window, const Shape& image);

/// A Lift is a reshape between a sequence and an image of one row or one column, as stands around a Conv1D.
struct Lift {
    NodeRef node;
    /// This axis of the image has the size 1.
    std::size_t axis = 1;

    static std::optional<Lift> of(NodeRef node, const Model& model);

    /// The draft does the same with a tensor of another length or batch.
    OrMiss<Draft> appliedTo(ValueRef input, Builder& builder) const;
};

} // namespace gs::passes
