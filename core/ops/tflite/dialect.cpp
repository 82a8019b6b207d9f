#include "core/ops/tflite/dialect.h"

#include "core/base/words.h"
#include "core/ops/tflite/versions.h"

namespace gs::tflite {
namespace {

/// The other dialects take their numbers from here on.
constexpr std::int64_t firstReservedCode = 65536;

class TfLiteDialect final : public Dialect {
public:
    std::string_view name() const override { return "TFLite"; }

    std::optional<std::int32_t> neededVersion(const Overlay& model, const Node& node) const override {
        return lowestVersionFor(model, node);
    }

    std::optional<std::string> customTitle(const Node& node) const override {
        if (!isKnown(node.op))
            return fmt::format("Operator {}", numberOf(node.op));
        if (node.op != Op::Custom)
            return std::nullopt;
        return node.customCode.empty() ? std::string(info(node.op).title) : shortenText(node.customCode);
    }

    bool branchesMayDiffer() const override { return false; }
    bool startsWithOptionalOperands() const override { return true; }

    /// The defaults of the schema are zeros, which no runtime takes.
    Record startingAttributes(Op op) const override {
        static const Record usable{{"stride_h", std::int64_t{1}},
                                   {"stride_w", std::int64_t{1}},
                                   {"filter_height", std::int64_t{1}},
                                   {"filter_width", std::int64_t{1}},
                                   {"depth_multiplier", std::int64_t{1}},
                                   {"block_size", std::int64_t{2}},
                                   {"values_count", std::int64_t{1}},
                                   {"num_splits", std::int64_t{1}},
                                   {"beta", 1.0F},
                                   {"alpha", 0.2F},
                                   {"out_type", Symbol{"INT32"}},
                                   {"output_type", Symbol{"INT32"}},
                                   {"keep_num_dims", true}};
        const TableSpec* options = info(op).options;
        Record attributes;
        for (const auto& [name, value] : usable)
            if (options && options->find(name))
                attributes.set(name, value);
        return attributes;
    }

    FilterAxes filterAxes(const Node& node) const override {
        if (node.op == Op::DepthwiseConv2D)
            return {.outputs = 3, .rows = 1, .columns = 2, .inputs = 0};
        return {.outputs = 0, .rows = 1, .columns = 2, .inputs = 3};
    }

    Sliding sliding(const Node& node) const override {
        const Window rows{.size = find(node, attr::filterH).value_or(1),
                          .stride = get(node, attr::strideH),
                          .dilation = find(node, attr::dilationH).value_or(1)};
        const Window columns{.size = find(node, attr::filterW).value_or(1),
                             .stride = get(node, attr::strideW),
                             .dilation = find(node, attr::dilationW).value_or(1)};
        return {rows, columns, get(node, attr::padding)};
    }

    MatrixProduct matrixProduct(const Node& node) const override {
        return {get(node, attr::adjointX), get(node, attr::adjointY)};
    }

    SliceMasks sliceMasks(const Node& node) const override {
        return {.begin{get(node, attr::beginMask)},
                .end{get(node, attr::endMask)},
                .ellipsis{get(node, attr::ellipsisMask)},
                .newAxis{get(node, attr::newAxisMask)},
                .shrink{get(node, attr::shrinkAxisMask)},
                .hasRelativeEnds = get(node, attr::offset)};
    }

    Key<std::int64_t> partCountKey(const Node& node) const override {
        return node.op == Op::Unpack ? attr::num : attr::numSplits;
    }

    Dim normalizationRadius(const Node& node) const override { return get(node, attr::radius); }

    /// The kernel reads the operand only if it is a vector of int32. In the option, [0] means a scalar.
    Shape reshapeTarget(const Operation& op) const override {
        if (op.has(reshape::shape) && op.element(reshape::shape) == ElementType::Int32 &&
            op.shape(reshape::shape).size() == 1)
            return op.integers(reshape::shape);
        const Shape target = op[attr::newShape];
        return target == Shape{0} ? Shape{} : target;
    }
};

} // namespace

const Dialect& dialect() {
    static const TfLiteDialect instance;
    return instance;
}

std::optional<Op> operatorWithCode(std::int64_t code) {
    return code < firstReservedCode ? std::optional(static_cast<Op>(code)) : std::nullopt;
}

std::optional<std::int32_t> codeOf(Op op) {
    return numberOf(op) < firstReservedCode ? std::optional(numberOf(op)) : std::nullopt;
}

} // namespace gs::tflite
