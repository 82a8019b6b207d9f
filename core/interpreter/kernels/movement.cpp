#include "core/interpreter/kernels/copying.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/interpreter/kernels/quantized/scales.h"
#include "core/ops/infer/geometry.h"

#include <algorithm>

namespace gs::kernels {
namespace {

void reshape(Call& call) {
    for (std::size_t result = 0; result < call.resultCount(); ++result)
        call.give(result, {call.resultType(result), call.tensor(variadic::first + result).data});
}

void transpose(Call& call) {
    const Ints strides = stridesOf(call.shape(transpose::input));
    View view{call.resultShape(), {}};
    for (const std::int64_t axis : call.integers(transpose::permutation))
        view.strides.push_back(strides[axisIn(axis, strides.size())]);
    giveView(call, 0, call.tensor(transpose::input), std::move(view));
}

void broadcastTo(Call& call) {
    giveView(call, 0, call.tensor(broadcastTo::input),
             {call.resultShape(), broadcastStrides(call.shape(broadcastTo::input), call.resultShape())});
}

void fill(Call& call) {
    giveView(call, 0, call.tensor(fill::value), {call.resultShape(), Ints(call.resultShape().size())});
}

void zerosLike(Call& call) {
    std::ranges::fill(call.rawOut(), 0);
}

void tile(Call& call) {
    const Ints multiples = call.integers(tile::multiples);
    const Ints strides = stridesOf(call.shape(tile::input));
    View view;
    for (std::size_t axis = 0; axis < multiples.size(); ++axis) {
        view.shape.insert(view.shape.end(), {multiples[axis], call.shape(tile::input)[axis]});
        view.strides.insert(view.strides.end(), {0, strides[axis]});
    }
    giveView(call, 0, call.tensor(tile::input), std::move(view));
}

void reverse(Call& call) {
    View view{call.shape(reverse::input), stridesOf(call.shape(reverse::input))};
    for (const std::int64_t given : call.integers(reverse::axes)) {
        const std::size_t axis = axisIn(given, view.shape.size());
        if (view.strides[axis] < 0)
            fail("it reverses axis {} twice", axis);
        view.start += (view.shape[axis] - 1) * view.strides[axis];
        view.strides[axis] = -view.strides[axis];
    }
    giveView(call, 0, call.tensor(reverse::input), std::move(view));
}

/// TFLite rescales the operands of a CONCATENATION of u8, and does not look at the scales of wider types.
Bytes inScaleOfResult(Call& call, Slot operand) {
    const Tensor& given = call.tensor(operand);
    if (widthOf(given.type.element) > 1 || given.quantization().sameMeaning(call.resultValue(0).quantization))
        return given.data;
    if (given.type.element != ElementType::UInt8 || !call.actsAs(Op::Concatenation))
        failUnsupported("TFLite refuses {} on operands of different scales", operatorNameOf(call.node()));
    const auto from = quantized::Encoding::ofOperand(call, operand);
    const auto to = quantized::Encoding::ofResult(call);
    const float ratio = from.scale * (1 / to.scale);
    const float offset = -static_cast<float>(from.zeroPoint) * ratio;
    return Bytes::allocate(given.data.size(), [&](std::span<std::uint8_t> memory) {
        std::ranges::transform(given.as<std::uint8_t>(), memory.begin(), [&](std::uint8_t stored) {
            return static_cast<std::uint8_t>(to.storeRounded(static_cast<float>(stored) * ratio + offset));
        });
    });
}

/// This is CONCATENATION and PACK.
void join(Call& call) {
    if (fusedActivationOf(call.node()) != Activation::None)
        failUnsupported("Graphstep cannot run CONCATENATION with a fused activation");
    const Dim outer = AroundAxis(call.resultShape(), axisIn(axisOf(call), call.resultShape().size())).outer;
    std::vector<Bytes> parts;
    for (const Slot operand : IdRange<Slot>{joinedCount(call)})
        if (!call.tensor(operand).data.empty())
            parts.push_back(inScaleOfResult(call, operand));
    std::uint8_t* next = call.rawOut().data();
    for (Dim row = 0; row < outer && !parts.empty(); ++row) {
        for (const Bytes& part : parts) {
            const Dim size = static_cast<Dim>(part.size()) / outer;
            next = std::copy_n(part.data() + row * size, size, next);
        }
    }
}

/// UNPACK, SPLIT and SPLIT_V.
void cut(Call& call) {
    const Slot operand = call.dataSlot();
    View view{call.shape(operand), stridesOf(call.shape(operand))};
    const std::size_t axis = axisIn(axisOf(call), view.shape.size());
    for (std::size_t part = 0; part < call.resultCount(); ++part) {
        view.shape[axis] = call.actsAs(Op::Unpack) ? 1 : call.resultShape(part)[axis];
        giveView(call, part, call.tensor(operand), view);
        view.start += view.shape[axis] * view.strides[axis];
    }
}

/// The index lies outside the axis. An `edge` of 1 repeats the outermost element, and one of 0 does not.
Dim mirrorIndex(Dim index, Dim size, Dim edge) {
    const Dim mirrored = index < 0 ? -index - edge : 2 * size - 2 + edge - index;
    if (mirrored < 0 || mirrored >= size)
        fail("its padding is wider than what it mirrors");
    return mirrored;
}

void pad(Call& call) {
    const Shape& shape = call.shape(pad::input);
    const Ints paddings = call.integers(pad::paddings);
    const auto result = call.rawOut();
    if (result.empty())
        return;
    const bool mirrors = call.actsAs(Op::MirrorPad);
    const Dim edge = mirrors && call[attr::mirrorMode] != 0 ? 1 : 0;
    IndexMaps maps(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        for (Dim index = -paddings[2 * axis]; index < shape[axis] + paddings[2 * axis + 1]; ++index) {
            if (index >= 0 && index < shape[axis])
                maps[axis].push_back(index);
            else
                maps[axis].push_back(mirrors ? mirrorIndex(index, shape[axis], edge) : -1);
        }
    }
    const auto zero = zeroOf(call);
    copyMapped(call.tensor(pad::input).data.data(), shape, maps,
               call.has(pad::value) ? call.tensor(pad::value).as<std::uint8_t>() : zero, result.data());
}

void shapeOf(Call& call) {
    const Shape sizes = measuredSizesOf(call);
    if (call.resultType().element == ElementType::Int64)
        std::ranges::copy(sizes, call.out<std::int64_t>().begin());
    else
        std::ranges::copy(sizes, call.out<std::int32_t>().begin());
}

} // namespace

void addMovement(KernelTable& table) {
    table.addForAnyElement({
        {Op::Reshape, reshape},   {Op::Squeeze, reshape},     {Op::ExpandDims, reshape},
        {Op::Identity, reshape},  {Op::Transpose, transpose}, {Op::BroadcastTo, broadcastTo},
        {Op::Fill, fill},         {Op::ZerosLike, zerosLike}, {Op::Tile, tile},
        {Op::ReverseV2, reverse}, {Op::Concatenation, join},  {Op::Pack, join},
        {Op::Unpack, cut},        {Op::Split, cut},           {Op::SplitV, cut},
        {Op::Pad, pad},           {Op::PadV2, pad},           {Op::MirrorPad, pad},
        {Op::Shape, shapeOf},
    });
}

} // namespace gs::kernels
