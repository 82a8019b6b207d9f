#include "passes/common/dimensions.h"

#include "core/ops/infer/geometry.h"
#include "passes/common/guards.h"

namespace gs::passes {
namespace {

using Dimensions = std::vector<Dimension>;

class Tracer {
public:
    explicit Tracer(Builder& builder) : _builder(builder) {}

    std::optional<Dimensions> trace(ValueRef value) {
        const bool isInteger = value.element() == ElementType::Int32 || value.element() == ElementType::Int64;
        if (!isInteger || !value.hasStaticShape() || value.shape().size() > 1 ||
            sizeOf(value.shape()) > Dim{limits::rank})
            return std::nullopt;
        Dimensions elements(static_cast<std::size_t>(sizeOf(value.shape())));
        const NodeRef node = value.producer();
        if (value.isConstant()) {
            const Tensor tensor = tensorOf(*value);
            for (std::size_t index = 0; index < elements.size(); ++index)
                elements[index].known = value.element() == ElementType::Int32 ? tensor.as<std::int32_t>()[index]
                                                                              : tensor.as<std::int64_t>()[index];
        } else if (node && --_nodesLeft > 0) {
            if (auto traced = through(node); traced && traced->size() == elements.size())
                return traced;
        }
        return elements;
    }

private:
    std::optional<Dimensions> through(NodeRef node) {
        if (node.is(Op::Shape))
            return ofShape(node);
        const Family family = info(node.op()).family;
        if (!node.has(Trait::MovesData) && family != Family::Arithmetic && family != Family::Reduction &&
            !node.is(Op::Cast))
            return std::nullopt;
        // Even what is not understood is traced, so that the step is checked with the real computation of the shape.
        std::vector<std::optional<Dimensions>> operands;
        for (const ValueRef operand : node.operands())
            operands.push_back(operand ? trace(operand) : std::nullopt);
        if (node.is(Op::Pack, Op::Concatenation)) {
            Dimensions all;
            for (const auto& part : operands) {
                if (!part)
                    return std::nullopt;
                all.insert(all.end(), part->begin(), part->end());
            }
            return all;
        }
        if (operands.empty() || !operands[0])
            return std::nullopt;
        if (node.is(Op::Add, Op::Mul) && operands[1] && node.activation() == Activation::None)
            return combineDimensions(*operands[0], node.op(), *operands[1]);
        return onlyReshapes(node) || (node.is(Op::Cast) && node.input().element() == ElementType::Int32)
                   ? operands[0]
                   : pickDimensions(node, *operands[0]);
    }

    /// One of the two may be a single element.
    static std::optional<Dimensions> combineDimensions(const Dimensions& a, Op op, const Dimensions& b) {
        if (a.empty() || b.empty())
            return std::nullopt;
        const auto isSmall = [](const Dimension& one) { return one.known && std::in_range<std::int32_t>(*one.known); };
        Dimensions result(std::max(a.size(), b.size()));
        for (std::size_t index = 0; index < result.size(); ++index) {
            const Dimension& x = a[index % a.size()];
            const Dimension& y = b[index % b.size()];
            if (!isSmall(x) || !isSmall(y))
                continue;
            const Dimension both{op == Op::Add ? *x.known + *y.known : *x.known * *y.known};
            if (isSmall(both))
                result[index] = both;
        }
        return result;
    }

    std::optional<Dimensions> ofShape(NodeRef node) {
        const ValueRef input = node.input();
        if (!input->type.shape || !hasTrueShape(node, input, _builder))
            return std::nullopt;
        Dimensions dimensions;
        for (const Dim dim : input.shape())
            dimensions.push_back(
                {dim == dynamicDim ? std::nullopt : std::optional(dim), input.id(), dimensions.size()});
        return dimensions;
    }

    static std::optional<Dimensions> pickDimensions(NodeRef node, const Dimensions& from) {
        const auto operands = node.operands();
        if (!node.is(Op::Slice, Op::StridedSlice, Op::Gather) || operands[0].shape().size() != 1 ||
            !std::all_of(operands.begin() + 1, operands.end(), std::mem_fn(&ValueRef::isConstant)))
            return std::nullopt;
        Ints indices;
        if (node.is(Op::Gather)) {
            indices = node.operation().integers(gather::indices);
        } else {
            const Stride stride =
                (node.is(Op::Slice) ? sliceSelection : stridedSliceSelection)(node.operation()).strides[0];
            for (Dim index = 0; index < stride.count; ++index)
                indices.push_back(stride.begin + index * stride.step);
        }
        Dimensions dimensions;
        for (const Dim index : indices) {
            if (index < 0 || index >= std::ssize(from))
                return std::nullopt;
            dimensions.push_back(from[static_cast<std::size_t>(index)]);
        }
        return dimensions;
    }

    Builder& _builder;
    int _nodesLeft = 64;
};

} // namespace

std::optional<std::vector<Dimension>> traceDimensions(ValueRef value, Builder& builder) {
    return Tracer(builder).trace(value);
}

} // namespace gs::passes
