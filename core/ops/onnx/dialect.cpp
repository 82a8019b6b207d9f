#include "core/ops/onnx/dialect.h"

#include "core/base/words.h"
#include "core/ops/onnx/geometry.h"
#include "core/ops/onnx/integer_forms.h"

#include <algorithm>

namespace gs::onnx {
namespace {

/// Without an arrow, the result has the labels that stand once, in the order of the alphabet.
std::string withResultSpelled(std::string equation) {
    std::erase(equation, ' ');
    if (equation.find("->") != std::string::npos)
        return equation;
    std::string result;
    std::ranges::copy_if(equation, std::back_inserter(result), [&](char label) {
        return label != ',' && label != '.' && std::ranges::count(equation, label) == 1;
    });
    std::ranges::sort(result);
    return equation + (equation.find("...") == std::string::npos ? "->" : "->...") + result;
}

class OnnxDialect final : public Dialect {
public:
    std::string_view name() const override { return "ONNX"; }
    std::string_view loweringPass() const override { return "lower-onnx"; }
    std::string_view description(Op op) const override { return sentenceOn(op); }

    std::optional<std::string> customTitle(const Node& node) const override {
        const bool hasOwnName = (node.op == Op::OnnxUnknown || node.op == Op::OnnxCall) && !node.customCode.empty();
        return hasOwnName ? std::optional(shortenText(node.customCode)) : std::nullopt;
    }

    ChannelOrder channelOrder(const Node& node) const override {
        using enum Op;
        static constexpr std::array onImages{OnnxConv,
                                             OnnxConvTranspose,
                                             OnnxMaxPool,
                                             OnnxAveragePool,
                                             OnnxGlobalMaxPool,
                                             OnnxGlobalAveragePool,
                                             OnnxBatchNormalization,
                                             OnnxInstanceNormalization,
                                             OnnxGroupNormalization,
                                             OnnxLRN,
                                             OnnxDepthToSpace,
                                             OnnxSpaceToDepth};
        return std::ranges::count(onImages, floatOperatorOf(node.op)) > 0 ? ChannelOrder::First : ChannelOrder::Last;
    }

    std::optional<AxisRow> axisRow(const Node& node) const override { return axisRowOf(node); }

    std::optional<Shape> productSizes(const Operation& op, const Shape& result) const override {
        const Op kind = floatOperatorOf(op.node().op);
        const Slot weights = kind == op.node().op ? conv2d::filter : slot::secondIntegers;
        const auto behindFirst = [](const Shape& shape) { return std::span(shape).subspan(shape.empty() ? 0 : 1); };
        switch (kind) {
        case Op::OnnxConv: return joinedShapes({result, behindFirst(op.shape(weights))});
        case Op::OnnxConvTranspose: return joinedShapes({op.shape(unary::input), behindFirst(op.shape(weights))});
        case Op::OnnxGemm:
            return joinedShapes({result, std::array{op.shape(binary::lhs, 2)[op[key::transposeA] ? 0 : 1]}});
        case Op::OnnxMatMul: {
            const Shape& left = op.shape(binary::lhs);
            return joinedShapes({result, std::array{left[axisIn(-1, left.size())]}});
        }
        case Op::OnnxAttention: {
            const Shape& keys = op.shape(slot::key);
            return joinedShapes({result, std::array{keys[axisIn(-2, keys.size())], Dim{2}}});
        }
        case Op::OnnxLSTM:
        case Op::OnnxGRU:
        case Op::OnnxRNN: {
            const Recurrence layer = recurrenceOf(op);
            return Shape{layer.steps, layer.batch, layer.directions, layer.gates * layer.units,
                         sumOf(layer.features, layer.units)};
        }
        default: return std::nullopt;
        }
    }

    std::vector<Invocation> invocations(const Node& node, const Model& model) const override {
        if (node.op == Op::OnnxIf || node.op == Op::OnnxCall)
            return Dialect::invocations(node, model);
        // What such a graph gets in other ways may change its shape from one run to the next.
        const std::size_t outerCount = outerValueCountOf(node);
        std::vector<Invocation> all;
        for (const GraphId graph : calledGraphs(node)) {
            std::vector<ValueId> arguments(std::max(model[graph].inputs.size(), outerCount) - outerCount);
            arguments.insert(arguments.end(), node.operands.end() - static_cast<std::ptrdiff_t>(outerCount),
                             node.operands.end());
            all.push_back({graph, std::move(arguments), std::vector<ValueId>(model[graph].outputs.size())});
        }
        return all;
    }

    GraphId branch(const Node& node, bool condition) const override {
        return get(node, condition ? key::thenBranch : key::elseBranch);
    }

    std::pair<Dim, Dim> measuredAxes(const Node& node, Dim rank) const override {
        const auto inRank = [&](Dim axis) { return std::clamp<Dim>(axis < 0 ? axis + rank : axis, 0, rank); };
        const Dim first = inRank(get(node, key::start));
        return {first, std::max(first, inRank(find(node, key::end).value_or(rank)))};
    }

    std::optional<Slot> resultShapeSlot(const Node& node) const override {
        const bool hasSizes = node.op == Op::OnnxResize && node.operands.size() > slot::resultSizes &&
                              node.operands[slot::resultSizes] && get(node, key::axes).empty();
        return hasSizes ? std::optional(slot::resultSizes) : std::nullopt;
    }

    std::string equation(const Node& node) const override { return withResultSpelled(get(node, attr::equation)); }

    ElementType indexElement() const override { return ElementType::Int64; }

    /// Only an attribute without a default needs a value.
    Record startingAttributes(Op op) const override {
        static const Record required{{"kernel_shape", Ints{1, 1}},    {"blocksize", std::int64_t{2}},
                                     {"axis", std::int64_t{0}},       {"size", std::int64_t{1}},
                                     {"num_groups", std::int64_t{1}}, {"to", Symbol{"FLOAT32"}}};
        const TableSpec* options = info(op).options;
        Record attributes;
        for (const auto& [name, value] : required)
            if (const FieldSpec* field = options ? options->find(name) : nullptr; field && !field->defaultValue())
                attributes.set(name, value);
        return attributes;
    }

    std::optional<Respelling> respell(const Operation& op) const override {
        const Node& node = op.node();
        if (node.op == Op::Transpose)
            return Respelling{Op::OnnxTranspose, {{"perm", op.integers(transpose::permutation)}}, 1};
        if (node.op == Op::Shape && op[attr::outType] == ElementType::Int64)
            return Respelling{Op::OnnxShape, {}, 1};
        if (!node.attributes.empty() || node.operands.size() != 2)
            return std::nullopt;
        static const std::map<Op, Op> alike{{Op::Add, Op::OnnxAdd},
                                            {Op::Mul, Op::OnnxMul},
                                            {Op::Gather, Op::OnnxGather},
                                            {Op::Reshape, Op::OnnxReshape},
                                            {Op::Tile, Op::OnnxTile}};
        return alike.contains(node.op) ? std::optional(Respelling{alike.at(node.op), {}, 2}) : std::nullopt;
    }

    /// A zero stands for the input's own size there.
    Shape reshapeTarget(const Operation& op) const override {
        Shape target = op.integers(reshape::shape);
        for (std::size_t axis = 0; axis < target.size() && !op[key::allowsZero]; ++axis) {
            if (target[axis] != 0)
                continue;
            const Shape& input = op.shape(reshape::input);
            target[axis] = input[axisIn(static_cast<Dim>(axis), input.size())];
        }
        return target;
    }
};

} // namespace

const Dialect& dialect() {
    static const OnnxDialect instance;
    return instance;
}

std::size_t outerValueCountOf(const Node& node) {
    const std::int64_t most = std::ssize(node.operands);
    const std::int64_t* given = node.details.get<std::int64_t>(outerValuesDetail);
    const std::int64_t count = node.op == Op::OnnxIf ? most - 1 : given ? *given : 0;
    return static_cast<std::size_t>(std::clamp<std::int64_t>(count, 0, most));
}

} // namespace gs::onnx
