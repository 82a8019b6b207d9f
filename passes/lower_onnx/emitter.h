#pragma once

#include "core/ops/onnx/geometry.h"
#include "passes/common/dimensions.h"

namespace gs::passes::onnx {

using namespace gs::onnx;

using Values = std::vector<ValueRef>;

/// A lowering declines from any depth with this. The reason becomes a miss at its node.
template <class... Args>
[[noreturn]] void decline(fmt::format_string<Args...> reason, Args&&... args) {
    failUnsupported(reason, std::forward<Args>(args)...);
}

/// This is for a miss that fixed input shapes would mend.
[[noreturn]] inline void declineUnlessFixed(std::string_view what) {
    failAs(ErrorKind::NotKnownYet, "it needs {} to be known before the model runs", what);
}
inline const Guard fixedGuard = "it needs {the size of its image} to be known before the model runs";

template <class T>
T orDecline(OrMiss<T> outcome) {
    if (!outcome)
        decline("{}", outcome.error().reason);
    if constexpr (!std::is_void_v<T>)
        return std::move(*outcome);
}

/// An Extent is a size that is either fixed, or a vector of one i32 that the model computes.
struct Extent {
    Dim size = 1;
    ValueRef computed;

    Extent(Dim fixed) : size(fixed) {}
    explicit Extent(ValueRef vector) : size(dynamicDim), computed(vector) {}
};
using Extents = std::vector<Extent>;

/// An Emitter adds TFLite's operators for one of ONNX's. It leaves out those that would change nothing, moves the
/// elements of weights at once, and declines what TFLite's kernels do not take.
class Emitter {
public:
    /// If `narrows` is set, operands of i64 are handed out as i32.
    Emitter(NodeRef node, Builder& builder, bool narrows = false)
        : node(node), operation(node.operation()), builder(builder), _narrows(narrows) {}

    const NodeRef node;
    const Operation operation;
    Builder& builder;

    ValueRef operator[](Slot slot);
    template <class T>
    T operator[](Key<T> key) const {
        return node[key];
    }
    ValueRef input() { return (*this)[operation.dataSlot()]; }

    /// The shape counts where inference cannot tell it.
    ValueRef add(const Draft& draft, const std::optional<Shape>& shape = std::nullopt);
    ValueRef apply(Op op, ValueRef x) { return add({op, {x}}); }
    /// The operands are broadcast.
    ValueRef apply(Op op, ValueRef left, ValueRef right);
    ValueRef apply(Op op, ValueRef left, double right) { return apply(op, left, number(right, left.element())); }
    ValueRef select(ValueRef condition, ValueRef whenTrue, ValueRef whenFalse);
    ValueRef scaled(ValueRef x, double factor) { return factor == 1 ? x : apply(Op::Mul, x, factor); }
    ValueRef reduced(Op op, ValueRef x, const Ints& axes, bool keepsDims = true);
    ValueRef cast(ValueRef x, ElementType element);

    ValueRef number(double value, ElementType element = ElementType::Float32);
    ValueRef floats(std::string_view name, Shape shape, Floats elements);
    ValueRef indices(const Ints& elements, Shape shape);

    ValueRef transposed(ValueRef x, const Permutation& order);
    /// This names the result after `x`. Once the Transpose has been cancelled, the producer of `x` will write it.
    ValueRef turned(ValueRef x, const Permutation& order);
    ValueRef reshaped(ValueRef x, const Extents& extents);
    ValueRef reshaped(ValueRef x, const Shape& shape) { return reshaped(x, Extents(shape.begin(), shape.end())); }
    /// The axes are those of the result, in rising order.
    ValueRef withUnitAxes(ValueRef x, const Ints& axes);
    ValueRef withoutAxes(ValueRef x, const Ints& axes);
    ValueRef broadcast(ValueRef x, const Extents& extents);
    /// An axis of a dynamic size must be taken whole.
    ValueRef sliced(ValueRef x, const std::vector<Stride>& strides);
    ValueRef sliced(ValueRef x, std::size_t axis, Dim begin, Dim count);
    /// A negative margin crops. Without a filler, the padding is zero.
    ValueRef padded(ValueRef x, std::vector<Margin> margins, ValueRef filler = {});
    ValueRef marginsOperand(const std::vector<Margin>& margins);
    ValueRef picked(ValueRef x, std::size_t axis, const Ints& positions);
    ValueRef joined(const Values& parts, Dim axis);

    Extent extentOf(ValueRef x, std::size_t axis);
    Extents extentsOf(ValueRef x);
    /// These are the elements of a vector of sizes.
    Extents extentsIn(ValueRef sizes);
    Extent times(Extent a, Extent b) { return calculate(Op::Mul, a, b, productOf(a.size, b.size)); }
    Extent plus(Extent a, Extent b) { return calculate(Op::Add, a, b, a.size + b.size); }
    Extent productOfAll(std::span<const Extent> extents);
    ValueRef vectorOf(const Extents& extents);
    /// The result is 0, 1, 2 and so on, for each index of that axis.
    ValueRef placesAlong(ValueRef x, std::size_t axis);

private:
    Extent calculate(Op op, Extent a, Extent b, Dim ifFixed);
    Values broadcastForKernel(Op op, Values operands);
    bool isMovable(ValueRef x) const;

    bool _narrows;
    std::map<ValueId, ValueRef> _shapes;
};

inline const Guard rankGuard = "it would need a {Transpose} of rank {7}, and TFLite takes up to {6}";

Shape shapeWith(const Extents& extents);

/// This tells whether the value is a constant of which no bit is set.
bool isClearedConstant(ValueRef value);

} // namespace gs::passes::onnx
