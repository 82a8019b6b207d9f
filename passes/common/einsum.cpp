// An Einsum of two operands is one matrix product, once its axes are sorted into four groups:
//
//     left[batch, rows, depth] × right[batch, depth, columns] = result[batch, rows, columns]

#include "passes/common/einsum.h"

#include "core/ops/einsum.h"

#include <algorithm>

namespace gs::passes {
namespace {

using Labels = Contraction::Labels;

struct Labelled {
    ValueRef value;
    Labels labels;
};

struct AxisGroups {
    Labels batch, rows, depth, columns;
};

bool hasLabel(const Labels& labels, char label) {
    return labels.find(label) != Labels::npos;
}

OrMiss<AxisGroups> axisGroupsOf(NodeRef node, const Labels& left, const Labels& right, const Labels& result) {
    for (const Labels& labels : {left, right}) {
        for (const char label : labels) {
            if (std::ranges::count(labels, label) > 1)
                return miss(node, "it takes a diagonal, which no matrix product does");
            if (!hasLabel(result, label) && !(hasLabel(left, label) && hasLabel(right, label)))
                return miss(node, "it sums over an axis that only one operand has");
        }
    }
    AxisGroups groups;
    for (const char label : left) {
        if (!hasLabel(right, label))
            groups.rows += label;
        else if (hasLabel(result, label))
            groups.batch += label;
        else
            groups.depth += label;
    }
    std::ranges::copy_if(right, std::back_inserter(groups.columns), [&](char label) { return !hasLabel(left, label); });
    return groups;
}

Draft draftTranspose(ValueRef value, const Labels& from, const Labels& to, Builder& builder) {
    Ints order;
    for (const char label : to)
        order.push_back(static_cast<Dim>(from.find(label)));
    return {Op::Transpose, {value, builder.integers(order)}};
}

/// With the axes of `kept` first, and then one axis for each of the `merged` groups.
OrMiss<ValueRef> arrangeAxes(const Labelled& operand, const Labels& kept, std::initializer_list<Labels> merged,
                             Builder& builder) {
    Labels order = kept;
    for (const Labels& group : merged)
        order += group;
    const ValueRef sorted = order == operand.labels
                                ? operand.value
                                : builder.add(draftTranspose(operand.value, operand.labels, order, builder), "sorted");
    if (std::ranges::all_of(merged, [](const Labels& group) { return group.size() == 1; }))
        return sorted;
    const Shape& dims = sorted.shape();
    Shape shape(dims.begin(), dims.begin() + std::ssize(kept));
    for (std::size_t start = kept.size(); const Labels& group : merged) {
        shape.push_back(sizeOf(std::span(dims).subspan(start, group.size())));
        start += group.size();
    }
    GS_TRY(reshape, reshapeTo(builder, sorted, shape));
    return builder.add(reshape, "merged");
}

OrMiss<Draft> asDense(const Labelled& left, const Labelled& right, const AxisGroups& groups, Builder& builder) {
    GS_TRY(input, arrangeAxes(left, groups.rows, {groups.depth}, builder));
    GS_TRY(weights, arrangeAxes(right, {}, {groups.columns, groups.depth}, builder));
    return Draft(Op::FullyConnected, {input, weights}).set(attr::keepNumDims, groups.rows.size() != 1);
}

OrMiss<Draft> asBatched(const Labelled& left, const Labelled& right, const AxisGroups& groups, Builder& builder) {
    const bool endsInDepth = !right.labels.empty() && hasLabel(groups.depth, right.labels.back());
    GS_TRY(x, arrangeAxes(left, groups.batch, {groups.rows, groups.depth}, builder));
    GS_TRY(y, endsInDepth ? arrangeAxes(right, groups.batch, {groups.columns, groups.depth}, builder)
                          : arrangeAxes(right, groups.batch, {groups.depth, groups.columns}, builder));
    return Draft(Op::BatchMatMul, {x, y}).set(attr::adjointY, endsInDepth);
}

} // namespace

OrMiss<Draft> spellEinsum(NodeRef node, Builder& builder) {
    constexpr std::size_t mostBatchAxes = 3;
    if (node->operands.size() != 2 || node[binary::rhs].element() != ElementType::Float32)
        return miss(node, "it is not a product of two float tensors");
    const Contraction contraction = contractionOf(node.operation());
    Labelled left{node[binary::lhs], contraction.operands[0]};
    Labelled right{node[binary::rhs], contraction.operands[1]};
    // Weights go right. Otherwise, the one that has the result's last axis does, which often saves a Transpose.
    if (left.value.isConstant() || (!right.value.isConstant() && !contraction.result.empty() &&
                                    !hasLabel(right.labels, contraction.result.back())))
        std::swap(left, right);
    GS_TRY(groups, axisGroupsOf(node, left.labels, right.labels, contraction.result));
    if (groups.batch.size() > mostBatchAxes)
        return miss(node, "it has {} batch axes, and BATCH_MATMUL takes up to {}", groups.batch.size(), mostBatchAxes);

    const bool isDense = groups.batch.empty() && !groups.rows.empty() && right.value.isConstant();
    GS_TRY(product, (isDense ? asDense : asBatched)(left, right, groups, builder));
    Draft last = product;
    const Labels order = groups.batch + groups.rows + groups.columns;
    if (groups.columns.size() != 1 || (!isDense && groups.rows.size() != 1)) {
        GS_TRY(parted, reshapeTo(builder, builder.add(last, "product"), contraction.shapeOf(order)));
        last = parted;
    }
    if (order != contraction.result)
        last = draftTranspose(builder.add(last, "unsorted"), order, contraction.result, builder);
    return last;
}

} // namespace gs::passes
