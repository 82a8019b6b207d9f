#include "passes/common/dimensions.h"

#include "core/ops/infer/geometry.h"
#include "passes/common/guards.h"

namespace gs::passes {
namespace {

using Dimensions = std::vector<Dimension>;

bool isSmallConstant(const Value& constant) {
    if (!constant.isPlainConstant() || constant.type.element != ElementType::Int64)
        return constant.isPlainConstant();
    const Tensor tensor = tensorOf(constant);
    return std::ranges::all_of(tensor.as<std::int64_t>(), std::in_range<std::int32_t, std::int64_t>);
}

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
        if (node.is(Op::SelectV2) && operands[choice::whenTrue] && operands[choice::whenFalse])
            return chooseDimensions(node[choice::condition].producer(), *operands[choice::whenTrue],
                                    *operands[choice::whenFalse]);
        if (operands.empty() || !operands[0])
            return std::nullopt;
        if (node.is(Op::Add, Op::Sub, Op::Mul, Op::Div) && operands[1] && node.activation() == Activation::None)
            return combineDimensions(*operands[0], node.op(), *operands[1]);
        const bool keepsNumbers = node.is(Op::Cast) && std::ranges::all_of(*operands[0], fitsInt32);
        return onlyReshapes(node) || keepsNumbers ? operands[0] : pickDimensions(node, *operands[0]);
    }

    static bool fitsInt32(const Dimension& one) { return !one.known || std::in_range<std::int32_t>(*one.known); }

    /// PyTorch spells "-1 keeps a size" with an Equal and a Select. No dynamic size is negative.
    std::optional<Dimensions> chooseDimensions(NodeRef test, const Dimensions& whenTrue, const Dimensions& whenFalse) {
        const auto left = test.is(Op::Equal) ? trace(test[binary::lhs]) : std::nullopt;
        const auto right = left ? trace(test[binary::rhs]) : std::nullopt;
        if (!right || left->size() != whenFalse.size() || right->empty() || whenTrue.empty())
            return std::nullopt;
        Dimensions chosen(whenFalse.size());
        for (std::size_t index = 0; index < chosen.size(); ++index) {
            const Dimension& x = (*left)[index];
            const std::optional<Dim> y = (*right)[index % right->size()].known;
            if (y && (x.known || (x.of && *y < 0)))
                chosen[index] = x.known == y ? whenTrue[index % whenTrue.size()] : whenFalse[index];
        }
        return chosen;
    }

    static Dim calculate(Dim a, Op op, Dim b) {
        switch (op) {
        case Op::Add: return a + b;
        case Op::Sub: return a - b;
        case Op::Mul: return a * b;
        default: return a / b;
        }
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
            if (!isSmall(x) || !isSmall(y) || (op == Op::Div && y.known == 0))
                continue;
            const Dimension both{calculate(*x.known, op, *y.known)};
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

std::optional<Tensor> knownIndices(ValueRef value, Builder& builder) {
    std::vector<std::int32_t> known;
    if (value.isConstant() && value.element() == ElementType::Int64)
        std::ranges::transform(tensorOf(*value).as<std::int64_t>(), std::back_inserter(known), saturateIndex);
    else if (value.isConstant() && value.element() == ElementType::Int32)
        return tensorOf(*value);
    else
        for (const Dimension& dimension : traceDimensions(value, builder).value_or(std::vector<Dimension>()))
            if (dimension.known && std::in_range<std::int32_t>(*dimension.known))
                known.push_back(static_cast<std::int32_t>(*dimension.known));
    if (!value.hasStaticShape() || std::ssize(known) != sizeOf(value.shape()))
        return std::nullopt;
    return Tensor{{ElementType::Int32, value.shape()}, Bytes::from(std::move(known))};
}

ValueRef castTo(ElementType element, ValueRef value, Builder& builder) {
    if (value.element() == element)
        return value;
    const Value declared{.type = {element, value->type.shape}};
    const Draft cast = Draft(Op::Cast, {value}).set(attr::castFrom, value.element()).set(attr::castTo, element);
    return builder.addMany(cast, {std::string(info(element).name)}, {&declared, 1})[0];
}

ValueRef asIndices(ValueRef value, Builder& builder) {
    if (value.isConstant() && value.element() == ElementType::Int32)
        return value;
    if (const std::optional<Tensor> known = knownIndices(value, builder))
        return builder.constant(value->name + "/i32", *known);
    return castTo(ElementType::Int32, value, builder);
}

bool comesFromShapes(ValueRef value, const Model& model) {
    constexpr std::size_t mostValues = 256;
    std::set<ValueId> seen;
    for (std::vector pending{value.id()}; !pending.empty();) {
        const ValueId id = pending.back();
        pending.pop_back();
        if (!id || !seen.insert(id).second)
            continue;
        if (model[id].data ? !isSmallConstant(model[id]) : !model.producer(id) || seen.size() > mostValues)
            return false;
        if (const NodeId source = model.producer(id); source && info(model[source].op).twin != Op::Shape)
            pending.insert(pending.end(), model[source].operands.begin(), model[source].operands.end());
    }
    return true;
}

} // namespace gs::passes
