// Operators that move data by a pattern.
#include "passes/lower_onnx/lowering.h"

#include <algorithm>

namespace gs::passes::onnx {
namespace {

/// A bound may be far beyond i32 to mean "to the end", so one that is not known is clamped first.
Extents boundsOf(Emitter& emit, Slot operand, Key<Ints> attribute) {
    ValueRef bounds = emit[operand];
    if (!bounds || bounds.isConstant()) {
        const Ints numbers = bounds ? emit.operation.bounds(operand) : emit[attribute];
        return {numbers.begin(), numbers.end()};
    }
    if (bounds.element() == ElementType::Int64 && !comesFromShapes(bounds, emit.builder.model())) {
        constexpr double largest = std::numeric_limits<std::int32_t>::max();
        const Extents known = emit.extentsIn(bounds);
        bounds = emit.apply(Op::Maximum, emit.apply(Op::Minimum, bounds, largest), -largest);
        Extents clamped = emit.extentsIn(bounds);
        std::ranges::transform(known, clamped, clamped.begin(),
                               [](Extent one, Extent other) { return one.computed ? other : one; });
        return clamped;
    }
    return emit.extentsIn(bounds);
}

/// TFLite clamps the bounds as ONNX does, while the model runs.
ValueRef sliceOpenAxes(Emitter& emit) {
    const Ints axes = slicedAxesOf(emit.operation);
    const Ints ownSteps = sliceStepsOf(emit.operation);
    const Extents starts = boundsOf(emit, slot::starts, key::starts);
    const Extents stops = boundsOf(emit, slot::ends, key::ends);
    if (starts.size() != axes.size() || stops.size() != axes.size())
        fail("it does not have a start and an end for each of its axes");

    Shape shape = emit.input().shape();
    Extents begins(shape.size(), 0);
    Extents ends(shape.size(), 0);
    Ints steps(shape.size(), 1);
    std::int64_t openEnds = (std::int64_t{1} << shape.size()) - 1;
    for (std::size_t entry = 0; entry < axes.size(); ++entry) {
        const Dim axis = axes[entry];
        begins[axis] = starts[entry];
        steps[axis] = ownSteps[entry];
        shape[axis] = dynamicDim;
        const Dim farEnd = saturateIndex(steps[axis] > 0 ? INT64_MAX : INT64_MIN);
        if (!stops[entry].computed && saturateIndex(stops[entry].size) == farEnd)
            continue;
        ends[axis] = stops[entry];
        openEnds &= ~(std::int64_t{1} << axis);
    }
    const Draft draft(Op::StridedSlice,
                      {emit.input(), emit.vectorOf(begins), emit.vectorOf(ends), emit.builder.integers(steps)});
    return emit.add(Draft(draft).set(attr::endMask, openEnds), shape);
}

/// The result is absent for a padding of zeros.
ValueRef fillerOf(Emitter& emit) {
    if (const ValueRef given = emit[pad::value])
        return isClearedConstant(given) ? ValueRef() : emit.reshaped(given, Shape{});
    const float number = find(*emit.node, key::padValue).value_or(0);
    return number == 0 ? ValueRef() : emit.number(number, emit.input().element());
}

/// MIRROR_PAD does not reach further than the axis is long. It repeats the edge for a margin of 1.
bool canMirror(PadMode mode, Margin margin, Dim size) {
    const Dim widest = mode == PadMode::Edge ? 1 : size == dynamicDim ? INT32_MAX : size - 1;
    return mode != PadMode::Wrap && std::min(margin.before, margin.after) >= 0 &&
           std::max(margin.before, margin.after) <= widest;
}

/// Margins that come from sizes might be negative, but then TFLite stops with an error.
ValueRef padByComputedMargins(Emitter& emit) {
    const ValueRef x = emit.input();
    const Dim rank = std::ssize(x.shape());
    const Extents pads = emit.extentsIn(emit[pad::paddings]);
    const auto crops = [](const Extent& margin) { return !margin.computed && margin.size < 0; };
    if (emit[key::padMode] != PadMode::Constant || emit[slot::paddedAxes] || std::ssize(pads) != 2 * rank ||
        std::ranges::any_of(pads, crops))
        declineUnlessFixed("its margins");
    Extents pairs;
    Shape shape = x.shape();
    for (Dim axis = 0; axis < rank; ++axis) {
        pairs.insert(pairs.end(), {pads[axis], pads[rank + axis]});
        shape[axis] = sumOf(shape[axis], sumOf(pads[axis].size, pads[rank + axis].size));
    }
    const ValueRef paddings = emit.reshaped(emit.vectorOf(pairs), Shape{rank, 2});
    const ValueRef filler = fillerOf(emit);
    return emit.add(filler ? Draft(Op::PadV2, {x, paddings, filler}) : Draft(Op::Pad, {x, paddings}), shape);
}

} // namespace

ValueRef transposition(Emitter& emit) {
    return emit.transposed(emit.input(), orderOf(emit.operation));
}

ValueRef joining(Emitter& emit) {
    const std::size_t axis = axisIn(emit[attr::axis], emit.input().shape().size());
    Values parts = emit.node.operands();
    std::erase_if(parts, [&](ValueRef part) { return part.shape()[axis] == 0; });
    return parts.empty() ? emit.input() : emit.joined(parts, static_cast<Dim>(axis));
}

Values splitting(Emitter& emit) {
    const ValueRef x = emit.input();
    const std::size_t axis = axisIn(emit[attr::axis], x.shape().size());
    const Ints sizes = partSizesOf(emit.operation);
    const bool areEqual = std::ranges::count(sizes, sizes[0]) == std::ssize(sizes);
    const bool hasKernel =
        x.element() != ElementType::Bool && x.element() != ElementType::Int64 && std::ranges::count(sizes, 0) == 0;
    if (sizes.size() == 1)
        return {x};
    if (!hasKernel && !isStatic(sizes))
        declineUnlessFixed("the sizes of its parts");
    if (!hasKernel) {
        Values parts;
        for (Dim begin = 0; const Dim size : sizes) {
            parts.push_back(emit.sliced(x, axis, begin, size));
            begin += size;
        }
        return parts;
    }
    const ValueRef along = emit.builder.integer(static_cast<Dim>(axis));
    Draft draft = areEqual ? Draft(Op::Split, {along, x}) : Draft(Op::SplitV, {x, emit.builder.integers(sizes), along});
    return emit.builder.addMany(draft.set(attr::numSplits, std::ssize(sizes)),
                                std::vector<std::string>(sizes.size(), "part"));
}

ValueRef slicing(Emitter& emit) {
    const auto isFixed = [&](Dim axis) { return emit.input().shape()[axis] != dynamicDim; };
    const auto strides = ifKnown([&] { return stridesOfSlice(emit.operation); });
    return strides && std::ranges::all_of(slicedAxesOf(emit.operation), isFixed) ? emit.sliced(emit.input(), *strides)
                                                                                 : sliceOpenAxes(emit);
}

ValueRef padding(Emitter& emit) {
    const auto margins = ifKnown([&] { return marginsOf(emit.operation); });
    if (!margins)
        return padByComputedMargins(emit);
    ValueRef x = emit.input();
    const PadMode mode = emit[key::padMode];
    if (mode == PadMode::Constant)
        return emit.padded(x, *margins, fillerOf(emit));

    std::vector<Margin> mirrored(margins->size());
    for (std::size_t axis = 0; axis < margins->size(); ++axis) {
        const Margin margin = (*margins)[axis];
        const Dim size = x.shape()[axis];
        if (margin == Margin() || canMirror(mode, margin, size)) {
            mirrored[axis] = margin;
            continue;
        }
        if (size == dynamicDim)
            declineUnlessFixed("the size of what it pads");
        orDecline(
            emit.builder.affords(0, static_cast<double>(size + margin.before + margin.after) * sizeof(std::int32_t)));
        x = emit.picked(x, axis, paddedIndices(size, margin, mode));
    }
    if (mirrored == std::vector<Margin>(mirrored.size()))
        return x;
    return emit.add(
        Draft(Op::MirrorPad, {x, emit.marginsOperand(mirrored)}).set(attr::mirrorMode, mode == PadMode::Edge ? 1 : 0));
}

ValueRef tiling(Emitter& emit) {
    Shape shape = emit.input().shape();
    const Shape multiples = shapeWith(emit.extentsIn(emit[tile::multiples]));
    unifyDims(std::ssize(multiples), std::ssize(shape), "the number of its multiples");
    if (std::ranges::count(multiples, 1) == std::ssize(multiples))
        return emit.input();
    std::ranges::transform(shape, multiples, shape.begin(), productOf);
    return emit.add({Op::Tile, {emit.input(), asIndices(emit[tile::multiples], emit.builder)}}, shape);
}

/// An element stays by how far its column is ahead of its row.
ValueRef triangle(Emitter& emit) {
    const ValueRef x = emit.input();
    const std::size_t rank = x.shape().size();
    ValueRef diagonals = emit.withUnitAxes(emit.placesAlong(x, rank - 2), {1});
    if (emit[slot::diagonal])
        diagonals =
            emit.apply(Op::Add, diagonals, emit.reshaped(asIndices(emit[slot::diagonal], emit.builder), Shape{}));
    const ValueRef stays =
        emit.apply(emit[key::keepsUpper] ? Op::GreaterEqual : Op::LessEqual, emit.placesAlong(x, rank - 1), diagonals);
    return emit.select(stays, x, emit.number(0, x.element()));
}

} // namespace gs::passes::onnx
