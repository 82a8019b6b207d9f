#include "core/ops/tflite/versions.h"

#include "core/ir/elements.h"
#include "core/ops/attributes.h"

#include <algorithm>
#include <charconv>

namespace gs::tflite {
namespace {

/// A Usage is a node as the conditions see it. An omitted operand is a float of unknown rank.
struct Usage {
    const Overlay& model;
    const Node& node;

    const Value& valueAt(const std::vector<ValueId>& ids, std::size_t index) const {
        static const Value omitted;
        return index < ids.size() && ids[index] ? model[ids[index]] : omitted;
    }
    const Value& operand(Slot slot) const { return valueAt(node.operands, slot); }
    const Value& result() const { return valueAt(node.results, 0); }
    const Value& data() const { return operand(info(node.op).dataSlot()); }
    /// An LSTM may lack its first weights, and so goes by those of its forget gate.
    const Value& weights() const {
        const bool isLstm = node.op == Op::LSTM || node.op == Op::UnidirectionalSequenceLSTM ||
                            node.op == Op::BidirectionalSequenceLSTM;
        return operand(isLstm ? lstm::slots.weights + lstm::forgetGate : fullyConnected::weights);
    }
};

std::size_t rankOf(const Value& value) {
    return value.type.shape ? value.type.shape->size() : 0;
}

bool always(const Usage& /*usage*/) {
    return true;
}

template <ElementType element>
bool takes(const Usage& usage) {
    return usage.data().type.element == element;
}

template <ElementType element>
bool gives(const Usage& usage) {
    return usage.result().type.element == element;
}

/// Any operand or result may have the type.
template <ElementType element>
bool touches(const Usage& usage) {
    const auto hasType = [&](ValueId id) { return id && usage.model[id].type.element == element; };
    return std::ranges::any_of(usage.node.operands, hasType) || std::ranges::any_of(usage.node.results, hasType);
}

template <ElementType element>
bool hasWeights(const Usage& usage) {
    return usage.weights().type.element == element;
}

template <ElementType element>
bool hasIndices(const Usage& usage) {
    return usage.operand(gather::indices).type.element == element;
}

template <std::size_t rank>
bool hasRank(const Usage& usage) {
    return rankOf(usage.data()) == rank;
}

template <std::size_t rank>
bool isAboveRank(const Usage& usage) {
    return rankOf(usage.data()) > rank;
}

/// An attribute is stored only where it differs from its default.
template <const auto& key>
bool sets(const Usage& usage) {
    return usage.node.attributes.has(key.name);
}

bool hasScale(const Usage& usage) {
    return !usage.data().quantization.scale.empty();
}

bool takesScaledInt16(const Usage& usage) {
    return takes<ElementType::Int16>(usage) && hasScale(usage);
}

bool hasScalesPerAxis(const Usage& usage) {
    return std::ranges::any_of(std::array{&usage.data(), &usage.weights(), &usage.result()},
                               [](const Value* value) { return value->quantization.scale.size() > 1; });
}

bool isHybrid(const Usage& usage) {
    return takes<ElementType::Float32>(usage) && !isFloat(usage.weights().type.element);
}

bool hasSparseWeights(const Usage& usage) {
    return usage.weights().details.has("sparsity");
}

bool hasTwoOperands(const Usage& usage) {
    return usage.node.operands.size() == 2;
}

bool hasTransposeConvBias(const Usage& usage) {
    return usage.node.operands.size() > transposeConv::bias && usage.node.operands[transposeConv::bias];
}

bool broadcastsAboveRank4(const Usage& usage) {
    const Value& lhs = usage.operand(binary::lhs);
    const Value& rhs = usage.operand(binary::rhs);
    return lhs.type.shape != rhs.type.shape && std::max(rankOf(lhs), rankOf(rhs)) > 4;
}

bool scalesUp(const Usage& usage) {
    const Floats& lhs = usage.operand(binary::lhs).quantization.scale;
    const Floats& rhs = usage.operand(binary::rhs).quantization.scale;
    const Floats& result = usage.result().quantization.scale;
    return !lhs.empty() && !rhs.empty() && !result.empty() && lhs[0] * rhs[0] / result[0] >= 1;
}

bool isGrouped(const Usage& usage) {
    return hasRank<4>(usage) && rankOf(usage.weights()) == 4 &&
           usage.data().type.shape->back() > usage.weights().type.shape->back();
}

bool isDilated(const Usage& usage) {
    return get(usage.node, attr::dilationH) != 1 || get(usage.node, attr::dilationW) != 1;
}

constexpr Key<bool> diagonalWeights{"diagonal_recurrent_tensors"};
constexpr Key<std::int64_t> kernelType{"kernel_type"};

struct VersionRow {
    Op op;
    std::int32_t version;
    std::string_view release;
    bool (*condition)(const Usage&);
    bool (*secondCondition)(const Usage&) = always;
};

/// The table has the rows of one operator together.
std::span<const VersionRow> rowsOf(Op op) {
    using enum ElementType;
    static constexpr auto table = std::to_array<VersionRow>({
#define GS_VERSION(identifier, ...) {Op::identifier, __VA_ARGS__},
#include "core/ops/tflite/versions.def"
#undef GS_VERSION
    });
    const auto* const first = std::ranges::find(table, op, &VersionRow::op);
    return {first, std::find_if(first, table.end(), [&](const VersionRow& row) { return row.op != op; })};
}

} // namespace

std::int32_t lowestVersionFor(const Overlay& model, const Node& node) {
    const Usage usage{model, node};
    for (const VersionRow& row : rowsOf(node.op))
        if (row.condition(usage) && row.secondCondition(usage))
            return row.version;
    return 1;
}

Release parseRelease(std::string_view text) {
    Release release{};
    for (int& number : release) {
        const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
        text.remove_prefix(static_cast<std::size_t>(end - text.data()));
        if (!text.starts_with('.'))
            break;
        text.remove_prefix(1);
    }
    return release;
}

Release firstReleaseWith(Op op, std::int32_t version) {
    // A version that the table lacks came no earlier than those below it.
    Release release{};
    for (const VersionRow& row : rowsOf(op))
        if (row.version <= version)
            release = std::max(release, parseRelease(row.release));
    return release;
}

} // namespace gs::tflite
