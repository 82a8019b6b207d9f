#include "core/interpreter/kernels/copying.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/ops/infer/geometry.h"

namespace gs::kernels {
namespace {

void reshape(Call& call) {
    for (std::size_t result = 0; result < call.resultCount(); ++result)
        call.give(result, {call.resultType(result), call.tensor(result).data});
}

void transpose(Call& call) {
    const Ints strides = stridesOf(call.shape(0));
    View view{call.resultShape(), {}};
    for (const std::int64_t axis : call.integers(1))
        view.strides.push_back(strides[axisIn(axis, strides.size())]);
    giveView(call, 0, call.tensor(0), std::move(view));
}

void broadcastTo(Call& call) {
    giveView(call, 0, call.tensor(0), {call.resultShape(), broadcastStrides(call.shape(0), call.resultShape())});
}

void fill(Call& call) {
    giveView(call, 0, call.tensor(1), {call.resultShape(), Ints(call.resultShape().size())});
}

void zerosLike(Call& call) {
    std::ranges::fill(call.rawOut(), 0);
}

void tile(Call& call) {
    const Ints multiples = call.integers(1);
    const Ints strides = stridesOf(call.shape(0));
    View view;
    for (std::size_t axis = 0; axis < multiples.size(); ++axis) {
        view.shape.insert(view.shape.end(), {multiples[axis], call.shape(0)[axis]});
        view.strides.insert(view.strides.end(), {0, strides[axis]});
    }
    giveView(call, 0, call.tensor(0), std::move(view));
}

void reverse(Call& call) {
    View view{call.shape(0), stridesOf(call.shape(0))};
    for (const std::int64_t given : call.integers(1)) {
        const std::size_t axis = axisIn(given, view.shape.size());
        if (view.strides[axis] < 0)
            fail("it reverses axis {} twice", axis);
        view.start += (view.shape[axis] - 1) * view.strides[axis];
        view.strides[axis] = -view.strides[axis];
    }
    giveView(call, 0, call.tensor(0), std::move(view));
}

/// CONCATENATION and PACK.
void join(Call& call) {
    if (call[attr::activation] != Activation::None)
        unsupported("Graphstep cannot run CONCATENATION with a fused activation");
    const Dim outer = AroundAxis(call.resultShape(), axisIn(axisOf(call), call.resultShape().size())).outer;
    std::vector<const Bytes*> parts;
    for (std::size_t operand = 0; operand < joinedCount(call); ++operand) {
        if (!call.operandValue(operand).quantization.sameMeaning(call.resultValue(0).quantization))
            unsupported("Graphstep cannot run {} on operands of different scales", operatorNameOf(call.node()));
        if (!call.tensor(operand).data.empty())
            parts.push_back(&call.tensor(operand).data);
    }
    std::uint8_t* next = call.rawOut().data();
    for (Dim row = 0; row < outer && !parts.empty(); ++row) {
        for (const Bytes* part : parts) {
            const Dim size = static_cast<Dim>(part->size()) / outer;
            next = std::copy_n(part->data() + row * size, size, next);
        }
    }
}

void cut(Call& call, std::size_t operand, std::int64_t givenAxis) {
    View view{call.shape(operand), stridesOf(call.shape(operand))};
    const std::size_t axis = axisIn(givenAxis, view.shape.size());
    for (std::size_t part = 0; part < call.resultCount(); ++part) {
        view.shape[axis] = call.actsAs(Op::Unpack) ? 1 : call.resultShape(part)[axis];
        giveView(call, part, call.tensor(operand), view);
        view.start += view.shape[axis] * view.strides[axis];
    }
}

void pad(Call& call) {
    const Shape& shape = call.shape(0);
    const Ints paddings = call.integers(1);
    const auto result = call.rawOut();
    if (result.empty())
        return;
    const bool mirrors = call.actsAs(Op::MirrorPad);
    const Dim edge = call[attr::mirrorMode] == 0 ? 0 : 1;
    IndexMaps maps(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        for (Dim index = -paddings[2 * axis]; index < shape[axis] + paddings[2 * axis + 1]; ++index) {
            const Dim mirrored = index < 0             ? -index - edge
                                 : index < shape[axis] ? index
                                                       : 2 * shape[axis] - 2 + edge - index;
            if (mirrors && (mirrored < 0 || mirrored >= shape[axis]))
                fail("its padding is wider than what it mirrors");
            maps[axis].push_back(mirrors ? mirrored : index >= 0 && index < shape[axis] ? index : -1);
        }
    }
    const auto zero = zeroOf(call);
    copyMapped(call.tensor(0).data.data(), shape, maps, call.has(2) ? call.tensor(2).as<std::uint8_t>() : zero,
               result.data());
}

void shapeOf(Call& call) {
    if (call.resultType().element == ElementType::Int64)
        std::ranges::copy(call.shape(0), call.out<std::int64_t>().begin());
    else
        std::ranges::copy(call.shape(0), call.out<std::int32_t>().begin());
}

} // namespace

std::vector<Row> movement() {
    return {
        {Op::Reshape, reshape},
        {Op::Squeeze, reshape},
        {Op::ExpandDims, reshape},
        {Op::TfIdentity, reshape},
        {Op::TfIdentityN, reshape},
        {Op::TfStopGradient, reshape},
        {Op::TfPlaceholderWithDefault, reshape},
        {Op::TfCheckNumerics, reshape},
        {Op::Transpose, transpose},
        {Op::BroadcastTo, broadcastTo},
        {Op::Fill, fill},
        {Op::ZerosLike, zerosLike},
        {Op::Tile, tile},
        {Op::ReverseV2, reverse},
        {Op::Concatenation, join},
        {Op::Pack, join},
        {Op::Unpack, [](Call& call) { cut(call, 0, call[attr::axis]); }},
        {Op::Split, [](Call& call) { cut(call, 1, call.integer(0)); }},
        {Op::SplitV, [](Call& call) { cut(call, 0, call.integer(2)); }},
        {Op::Pad, pad},
        {Op::PadV2, pad},
        {Op::MirrorPad, pad},
        {Op::Shape, shapeOf},
    };
}

} // namespace gs::kernels
