#include "core/verify/small_images.h"

#include "core/ops/axes.h"
#include "core/ops/dialect.h"

#include <algorithm>
#include <numeric>

namespace gs {
namespace {

/// A Reach says how far a program looks along the rows and the columns of an image.
struct Reach {
    /// The borders of two images are treated alike if their sizes differ by a multiple of this.
    Dim period = 1;
    /// No pixel of a result depends on more than this many of the input.
    Dim span = 1;

    void addWindow(Dim size, Dim stride) {
        span = std::min<Dim>(span + (size - 1) * period, std::numeric_limits<std::int32_t>::max());
        period = std::min<Dim>(period * stride, std::numeric_limits<std::int32_t>::max());
    }
};

Operation operationOf(const Program& program, const Program::Instruction& instruction) {
    std::vector<Operation::Operand> operands;
    for (const Program::Register place : instruction.operands)
        operands.push_back(place ? Operation::Operand::of(*program[place].value) : Operation::Operand());
    return {*instruction.node, std::move(operands)};
}

Dim largestOf(const Ints& numbers) {
    return numbers.empty() ? 1 : std::clamp<Dim>(std::ranges::max(numbers), 1, 1 << 15);
}

void addSliding(Reach& reach, const Operation& op) {
    Sliding sliding = op.dialect().sliding(op.node());
    if (op.has(conv2d::filter)) {
        const FilterAxes axes = op.dialect().filterAxes(op.node());
        sliding.rows.size = op.shape(conv2d::filter, 4)[axes.rows];
        sliding.columns.size = op.shape(conv2d::filter, 4)[axes.columns];
    }
    const auto& [rows, columns, padding] = sliding;
    reach.addWindow(largestOf({(rows.size - 1) * rows.dilation + 1, (columns.size - 1) * columns.dilation + 1}),
                    largestOf({std::lcm(rows.stride, columns.stride)}));
}

/// The result is false if the operator may have the image's size built in.
bool addOperator(Reach& reach, const Operation& op) {
    switch (info(op.node().op).twin) {
    case Op::Conv2D:
    case Op::DepthwiseConv2D:
    case Op::AveragePool2D:
    case Op::MaxPool2D: addSliding(reach, op); return true;
    case Op::Pad:
    case Op::PadV2:
    case Op::MirrorPad: reach.addWindow(largestOf(op.integers(pad::paddings)) + 1, 1); return true;
    case Op::SpaceToBatchND: {
        const Ints block = op.integers(blocks::shape, 2);
        reach.addWindow(1, largestOf({std::lcm(block[0], block[1])}));
        return true;
    }
    case Op::BatchToSpaceND:
    case Op::Cast:
    case Op::Dequantize:
    case Op::Quantize:
    case Op::Softmax:
    case Op::Identity: return true;
    case Op::BroadcastTo:
    case Op::BatchMatMul: return false;
    default: return broadcastsOperands(op.node()) || info(op.node().op).has(Trait::PerChannel);
    }
}

std::optional<Reach> reachOf(const Experiment& experiment) {
    Reach whole;
    for (const Program* program : {&experiment.before, &experiment.after}) {
        Reach reach;
        for (const Program::Instruction& instruction : program->instructions())
            if (!capture([&] { return addOperator(reach, operationOf(*program, instruction)); }).value_or(false))
                return std::nullopt;
        whole = {std::lcm(whole.period, reach.period), std::max(whole.span, reach.span)};
    }
    return whole;
}

/// A run on small images says nothing of the declared types.
bool declareSameOutputs(const Experiment& experiment) {
    const auto typeIn = [](const Program& program) {
        return [&program](Program::Register place) { return program[place].value->type; };
    };
    return std::ranges::equal(experiment.before.outputs(), experiment.after.outputs(), {}, typeIn(experiment.before),
                              typeIn(experiment.after));
}

} // namespace

std::map<ValueId, TensorType> smallImagesFor(const Experiment& experiment) {
    std::map<ValueId, TensorType> images;
    std::set<std::pair<Dim, Dim>> sizes;
    for (const Program::Register place : experiment.before.inputs()) {
        const TensorType& type = experiment.before[place].value->type;
        if (type.shape && type.shape->size() == 4 && (*type.shape)[1] > 1 && (*type.shape)[2] > 1) {
            images[experiment.before[place].id] = type;
            sizes.emplace((*type.shape)[1], (*type.shape)[2]);
        }
    }
    const std::optional<Reach> reach =
        sizes.size() == 1 && declareSameOutputs(experiment) ? reachOf(experiment) : std::nullopt;
    if (!reach)
        return {};

    const auto shrink = [&](Dim size, Dim least) {
        return size <= least ? size : size - (size - least) / reach->period * reach->period;
    };
    // The image has pixels that see no border, and is not square, which would hide a swap of the axes.
    const auto [rows, columns] = *sizes.begin();
    const Dim smallRows = shrink(rows, reach->span + 2 * reach->period);
    const Dim smallColumns = shrink(columns, smallRows + 1);
    if (2 * smallRows * smallColumns > rows * columns)
        return {};
    for (auto& [id, type] : images)
        type.shape = Shape{type.shape->front(), smallRows, smallColumns, type.shape->back()};
    return images;
}

} // namespace gs
