// These of ONNX's operators move data by a pattern, or make a tensor of one number.
#include "core/interpreter/kernels/copying.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/ir/elements.h"
#include "core/ops/onnx/geometry.h"

namespace gs::kernels::onnx {

using namespace gs::onnx;

namespace {

void giveInputAsItLies(Call& call) {
    call.give(0, {call.resultType(), call.tensor(unary::input).data});
}

void passWithoutDropping(Call& call) {
    if (call.has(slot::isTraining) && std::ranges::any_of(call.in<Flag>(slot::isTraining), std::identity()))
        failUnsupported("a Dropout in training draws random numbers");
    giveInputAsItLies(call);
    if (call.resultCount() > 1)
        std::ranges::fill(call.out<Flag>(1), 1);
}

void giveTransposed(Call& call, const Shape& shape, const Permutation& order) {
    giveView(call, 0, call.tensor(unary::input), {permuted(shape, order), permuted(stridesOf(shape), order)});
}

void transposeAxes(Call& call) {
    giveTransposed(call, call.shape(unary::input), orderOf(call));
}

void regroupBlocks(Call& call) {
    const auto [shape, order] = regroupingOf(call);
    giveTransposed(call, shape, order);
}

void splitIntoParts(Call& call) {
    View view{call.shape(unary::input), stridesOf(call.shape(unary::input))};
    const std::size_t axis = axisIn(call[attr::axis], view.shape.size());
    for (std::size_t part = 0; part < call.resultCount(); ++part) {
        view.shape[axis] = call.resultShape(part)[axis];
        giveView(call, part, call.tensor(unary::input), view);
        view.start += view.shape[axis] * view.strides[axis];
    }
}

void takeSlice(Call& call) {
    giveStrided(call, stridesOfSlice(call));
}

void expandTo(Call& call) {
    giveView(call, 0, call.tensor(unary::input),
             {call.resultShape(), broadcastStrides(call.shape(unary::input), call.resultShape())});
}

/// The result is the element that the operand holds, or else the number.
std::string fillerOf(const Call& call, Slot operand, float number) {
    if (call.has(operand))
        return std::string(call.tensor(operand).data.view());
    const ElementType element = call.resultType().element;
    std::string bytes;
    if (!appendNumber(bytes, element, number == 0 ? Number(std::int64_t{0}) : Number(double{number})))
        call.reject(element);
    return bytes;
}

std::span<const std::uint8_t> bytesIn(const std::string& text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

void padAxes(Call& call) {
    const Shape& shape = call.shape(pad::input);
    const auto result = call.rawOut();
    if (result.empty())
        return;
    IndexMaps maps;
    for (const Margin margin : marginsOf(call)) {
        if (call[key::padMode] == PadMode::Reflect && std::max(margin.before, margin.after) >= shape[maps.size()])
            fail("its padding is wider than what it mirrors");
        maps.push_back(paddedIndices(shape[maps.size()], margin, call[key::padMode]));
    }
    const std::string filler = fillerOf(call, pad::value, find(call.node(), key::padValue).value_or(0));
    copyMapped(call.tensor(pad::input).data.data(), shape, maps, bytesIn(filler), result.data());
}

void fillShape(Call& call) {
    fillWithElement(call.rawOut(), bytesIn(fillerOf(call, fill::value, 0)));
}

void countElements(Call& call) {
    call.out<std::int64_t>()[0] = sizeOf(call.shape(unary::input));
}

void keepTriangle(Call& call) {
    const Shape& shape = call.resultShape();
    const Dim diagonal = call.has(slot::diagonal) ? call.integer(slot::diagonal) : 0;
    const std::string zero = fillerOf(call, Slot(call.operandCount()), 0);
    const auto result = call.rawOut();
    std::ranges::copy(call.tensor(unary::input).as<std::uint8_t>(), result.begin());
    const bool keepsUpper = call[key::keepsUpper];
    for (Dim index = 0; index * std::ssize(zero) < std::ssize(result); ++index) {
        const Dim above = index % shape.back() - index / shape.back() % shape.end()[-2];
        if (keepsUpper ? above < diagonal : above > diagonal)
            std::ranges::copy(zero, &result[index * zero.size()]);
    }
}

} // namespace

void addMovers(KernelTable& table) {
    table.addForAnyElement({
        {Op::OnnxFlatten, giveInputAsItLies},
        {Op::OnnxSqueeze, giveInputAsItLies},
        {Op::OnnxUnsqueeze, giveInputAsItLies},
        {Op::OnnxDropout, passWithoutDropping},
        {Op::OnnxTranspose, transposeAxes},
        {Op::OnnxDepthToSpace, regroupBlocks},
        {Op::OnnxSpaceToDepth, regroupBlocks},
        {Op::OnnxSplit, splitIntoParts},
        {Op::OnnxSlice, takeSlice},
        {Op::OnnxExpand, expandTo},
        {Op::OnnxPad, padAxes},
        {Op::OnnxConstantOfShape, fillShape},
        {Op::OnnxSize, countElements},
        {Op::OnnxTrilu, keepTriangle},
    });
}

} // namespace gs::kernels::onnx
