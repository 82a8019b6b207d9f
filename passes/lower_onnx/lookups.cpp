// Operators that read or write where indices say. ONNX's indices may count from the end, and TFLite's may not.
#include "passes/common/upstream.h"
#include "passes/lower_onnx/lowering.h"

#include <algorithm>
#include <numeric>

namespace gs::passes::onnx {
namespace {

/// The step is checked together with the operators that this looks through.
bool isNeverNegative(ValueRef indices) {
    while (const NodeRef source = indices.producer()) {
        if (source.is(Op::ArgMax, Op::ArgMin) || (source.is(Op::TopKV2) && indices != source.result()))
            return bool{source.input()};
        if (!source.is(Op::Cast, Op::Reshape, Op::ExpandDims, Op::Transpose, Op::Tile, Op::BroadcastTo,
                       Op::StridedSlice) ||
            info(indices.element()).bits < 32)
            return false;
        indices = source.input();
    }
    return false;
}

/// The indices go through the axes from `first` on, `depth` of them in turn.
std::optional<Ints> constantFromFront(Emitter& emit, std::size_t first, std::size_t depth) {
    if (!emit[gather::indices].isConstant())
        return std::nullopt;
    Ints indices = emit.operation.integers(gather::indices);
    for (std::size_t entry = 0; entry < indices.size(); ++entry) {
        const Dim size = emit.input().shape()[first + entry % depth];
        Dim& index = indices[entry];
        if (size == dynamicDim && index < 0)
            return std::nullopt;
        if (size != dynamicDim && (index < -size || index >= size))
            fail("its index {} is outside a dimension of {}", index, size);
        index += index < 0 ? size : 0;
    }
    return indices;
}

/// Micro has no remainder or choice for integers, so the sizes are added where a comparison says.
ValueRef indicesFromFront(Emitter& emit, std::size_t first, std::size_t depth) {
    const ValueRef given = emit[gather::indices];
    if (const std::optional<Ints> constant = constantFromFront(emit, first, depth))
        return emit.indices(*constant, given.shape());
    const ValueRef indices = asIndices(given, emit.builder);
    if (isNeverNegative(given))
        return indices;
    const Extents extents = emit.extentsOf(emit.input());
    const auto begin = extents.begin() + static_cast<std::ptrdiff_t>(first);
    ValueRef sizes = emit.vectorOf({begin, begin + static_cast<std::ptrdiff_t>(depth)});
    sizes = depth == 1 ? emit.reshaped(sizes, Shape{}) : sizes;
    const ValueRef countsFromEnd = emit.cast(emit.apply(Op::Less, indices, 0), ElementType::Int32);
    return emit.apply(Op::Add, indices, emit.apply(Op::Mul, countsFromEnd, sizes));
}

std::size_t depthOfIndices(Emitter& emit) {
    const Dim depth = emit[gather::indices].shape().back();
    if (depth < 1)
        declineUnlessFixed("the length of its indices");
    return static_cast<std::size_t>(depth);
}

/// Accelerators take a slice more often than a Gather.
ValueRef pickByIndex(Emitter& emit, std::size_t axis, Dim index) {
    const std::size_t rank = emit.input().shape().size();
    Ints begins(rank);
    Ints ends(rank);
    begins[axis] = index;
    ends[axis] = index + 1;
    const std::int64_t own = std::int64_t{1} << axis;
    return emit.add(Draft(Op::StridedSlice, {emit.input(), emit.builder.integers(begins), emit.builder.integers(ends),
                                             emit.builder.integers(Ints(rank, 1))})
                        .set(attr::endMask, (std::int64_t{1} << rank) - 1 - own)
                        .set(attr::shrinkAxisMask, own));
}

/// The result says which block of the input, or behind those which of the updates, each block ends up as.
Ints blockSourcesOf(const Ints& indices, std::span<const Dim> blocks) {
    Ints sources = identityOfRank(static_cast<std::size_t>(sizeOf(blocks)));
    for (std::size_t row = 0; row * blocks.size() < indices.size(); ++row) {
        Dim block = 0;
        for (std::size_t axis = 0; axis < blocks.size(); ++axis)
            block = block * blocks[axis] + indices[row * blocks.size() + axis];
        sources[block] = std::ssize(sources) + static_cast<Dim>(row);
    }
    return sources;
}

/// Long runs of neighbours are sliced, since then nothing is copied twice.
ValueRef interleave(Emitter& emit, ValueRef old, ValueRef updates, const Ints& sources) {
    constexpr std::size_t mostRuns = 8;
    const Dim oldCount = std::ssize(sources);
    std::vector<Stride> runs;
    for (const Dim source : sources) {
        if (runs.empty() || source != runs.back().begin + runs.back().count || source == oldCount)
            runs.push_back({source});
        ++runs.back().count;
    }
    if (runs.size() > mostRuns)
        return emit.picked(emit.joined({old, updates}, 0), 0, sources);
    Values parts;
    for (const Stride& run : runs)
        parts.push_back(emit.sliced(run.begin < oldCount ? old : updates, 0,
                                    run.begin - (run.begin < oldCount ? 0 : oldCount), run.count));
    return emit.joined(parts, 0);
}

} // namespace

ValueRef gatherSlices(Emitter& emit) {
    constexpr std::size_t highestSlicedRank = 4;
    const ValueRef x = emit.input();
    const std::size_t axis = axisIn(emit[attr::axis], x.shape().size());
    const std::optional<Ints> constant = constantFromFront(emit, axis, 1);
    if (constant && emit[gather::indices].shape().empty() && x.shape().size() <= highestSlicedRank)
        return pickByIndex(emit, axis, (*constant)[0]);
    if (constant && emit[gather::indices].shape() == Shape{1} && x.shape().size() <= highestSlicedRank)
        return emit.sliced(x, axis, (*constant)[0], 1);
    return emit.add(Draft(Op::Gather, {x, indicesFromFront(emit, axis, 1)}).set(attr::axis, static_cast<Dim>(axis)));
}

/// With that axis last, all others are a batch.
ValueRef gatherElements(Emitter& emit) {
    ValueRef x = emit.input();
    const Shape wanted = emit[gather::indices].shape();
    const std::size_t axis = axisIn(emit[attr::axis], wanted.size());
    for (std::size_t other = 0; other < wanted.size(); ++other)
        if (other != axis && wanted[other] != dynamicDim && wanted[other] != x.shape()[other])
            x = emit.sliced(x, other, 0, wanted[other]);
    Permutation order = identityOfRank(wanted.size());
    std::swap(order[axis], order.back());
    const Dim last = std::ssize(wanted) - 1;
    const Draft draft(Op::Gather, {emit.transposed(x, order), emit.transposed(indicesFromFront(emit, axis, 1), order)});
    return emit.transposed(emit.add(Draft(draft).set(attr::axis, last).set(attr::batchDims, last)), order);
}

ValueRef gatherBlocks(Emitter& emit) {
    const Dim batchAxes = emit[attr::batchDims];
    const std::size_t depth = depthOfIndices(emit);
    const ValueRef indices = indicesFromFront(emit, static_cast<std::size_t>(batchAxes), depth);
    if (batchAxes == 0)
        return emit.add({Op::GatherND, {emit.input(), indices}});
    if (depth != 1)
        decline("it has a batch, and indices for more than one axis");
    const Draft draft(Op::Gather, {emit.input(), emit.withoutAxes(indices, {std::ssize(indices.shape()) - 1})});
    return emit.add(Draft(draft).set(attr::axis, batchAxes).set(attr::batchDims, batchAxes));
}

ValueRef scatterBlocks(Emitter& emit) {
    const ValueRef x = emit.input();
    const std::size_t depth = depthOfIndices(emit);
    if (emit[key::reduction] == Reduction::Add) {
        const Draft draft(Op::ScatterND,
                          {indicesFromFront(emit, 0, depth), emit[slot::updates], emit.vectorOf(emit.extentsOf(x))});
        return emit.apply(Op::Add, x, emit.add(draft, x.shape()));
    }
    // TFLite's ScatterND adds up what has the same index, where this one keeps the last.
    const std::optional<Ints> indices = constantFromFront(emit, 0, depth);
    if (!indices || !x.hasStaticShape())
        declineUnlessFixed("its indices");
    if (indices->empty() || sizeOf(x.shape()) == 0)
        return x;
    const std::span blocks = std::span(x.shape()).first(depth);
    const Dim blockSize = sizeOf(x.shape()) / sizeOf(blocks);
    orDecline(emit.builder.affords(0, static_cast<double>(sizeOf(blocks)) * sizeof(std::int32_t)));
    const ValueRef old = emit.reshaped(x, Shape{sizeOf(blocks), blockSize});
    const ValueRef updates =
        emit.reshaped(emit[slot::updates], Shape{static_cast<Dim>(indices->size() / depth), blockSize});
    return emit.reshaped(interleave(emit, old, updates, blockSourcesOf(*indices, blocks)), x.shape());
}

/// An index is compared with each place, as counted from the front and from the end.
ValueRef marking(Emitter& emit) {
    const std::optional<Dim> depth = ifKnown([&] { return depthOf(emit.operation); });
    if (!depth)
        declineUnlessFixed("its depth");
    orDecline(emit.builder.affords(0, static_cast<double>(*depth) * sizeof(std::int32_t)));
    const std::size_t rank = emit.input().shape().size() + 1;
    const std::size_t axis = axisIn(emit[attr::axis], rank);
    const ValueRef indices = emit.withUnitAxes(emit.cast(emit.input(), ElementType::Int64), {static_cast<Dim>(axis)});
    const auto equalsPlacesFrom = [&](Dim first) {
        Ints places(static_cast<std::size_t>(*depth));
        std::iota(places.begin(), places.end(), first);
        Shape shape{*depth};
        shape.resize(rank - axis, 1);
        return emit.apply(Op::Equal, indices, emit.cast(emit.indices(places, shape), ElementType::Int64));
    };
    const ValueRef isOn = emit.apply(Op::LogicalOr, equalsPlacesFrom(0), equalsPlacesFrom(-*depth));
    return emit.select(isOn, emit.sliced(emit[slot::offAndOn], 0, 1, 1), emit.sliced(emit[slot::offAndOn], 0, 0, 1));
}

} // namespace gs::passes::onnx
