#include "passes/common/images.h"

#include "passes/common/guards.h"
#include "passes/layout/moves.h"

namespace gs::passes {
namespace {

bool leavesRest(const Window& window, Dim extent) {
    return window.steps != dynamicDim && window.position(window.steps - 1, window.size - 1) < extent - 1;
}

/// The result is the axis that the node names, if it goes by that and not by a shape.
std::optional<std::size_t> namedAxisOf(NodeRef node) {
    if (node.is(Op::ExpandDims))
        return axisIn(node.operation().integer(expandDims::axis), 4);
    if (node.is(Op::Squeeze) && node[attr::squeezeDims].size() == 1)
        return axisIn(node[attr::squeezeDims][0], 4);
    return std::nullopt;
}

} // namespace

ValueRef imageMargins(const Ints& margins, Builder& builder) {
    std::vector<std::int32_t> all(8);
    std::ranges::copy(margins, all.begin() + 2);
    return builder.constant(builder.scopeName("paddings"), Tensor{{ElementType::Int32, Shape{4, 2}}, Bytes::from(all)});
}

bool hasKnownPadding(const Window& window) {
    return window.steps != dynamicDim || (window.stride == 1 && window.size != dynamicDim);
}

bool sameWouldMislead(Op op, const Window2D& window, const Shape& image) {
    const auto& [rows, columns] = window;
    return info(op).family == Family::Layer && rows.size * columns.size > 1 && hasKnownPadding(rows) &&
           hasKnownPadding(columns) && (leavesRest(rows, image[1]) || leavesRest(columns, image[2]));
}

std::optional<Lift> Lift::of(NodeRef node, const Model& model) {
    const std::optional<Move> move = onlyReshapes(node) ? moveOf(model, node.id()) : std::nullopt;
    if (!move)
        return std::nullopt;
    const auto [sequence, image] =
        std::ranges::minmax(*model[move->input].type.shape, move->resultShape, {}, &Shape::size);
    if (sequence.size() != 3 || image.size() != 4)
        return std::nullopt;
    const std::optional<std::size_t> named = namedAxisOf(node);
    for (const std::size_t axis : {1, 2}) {
        const Shape rest{image[0], image[3 - axis], image[3]};
        if (named ? *named == axis : image[axis] == 1 && sameShapeGivenSize(sequence, rest))
            return Lift{node, axis};
    }
    return std::nullopt;
}

OrMiss<Draft> Lift::appliedTo(ValueRef input, Builder& builder) const {
    if (namedAxisOf(node))
        return Draft(node).set(unary::input, input);
    Shape shape = input.shape();
    const auto place = shape.begin() + static_cast<std::ptrdiff_t>(axis);
    if (shape.size() == 3)
        shape.insert(place, 1);
    else
        shape.erase(place);
    return reshapeTo(builder, input, shape);
}

} // namespace gs::passes
