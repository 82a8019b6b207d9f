#include "passes/quantize/forms.h"

#include <algorithm>

namespace gs::passes {
namespace {

using enum ResultScale;
using enum Widths;

constexpr auto integerForms = std::to_array<IntegerForm>({
    {Op::Conv2D, OfLayer, BytesAndShorts},
    {Op::DepthwiseConv2D, OfLayer, BytesAndShorts},
    {Op::FullyConnected, OfLayer, BytesAndShorts},
    {Op::TransposeConv, OfLayer, BytesAndShorts},

    {Op::BatchMatMul, OfProduct, BytesAndShorts},
    {Op::Mul, OfProduct, BytesAndShorts},
    {Op::SquaredDifference, OfProduct, BytesOnly},

    {Op::Abs, OfTerms, BytesAndShorts},
    {Op::Add, OfTerms, BytesAndShorts},
    {Op::HardSwish, OfTerms, BytesOnly},
    {Op::LeakyRelu, OfTerms, BytesAndShorts},
    {Op::Mean, OfTerms, BytesAndShorts},
    {Op::PRelu, OfTerms, BytesOnly},
    {Op::Relu, OfTerms, BytesAndShorts},
    {Op::Relu0To1, OfTerms, BytesOnly},
    {Op::Relu6, OfTerms, BytesAndShorts},
    {Op::ReluN1To1, OfTerms, BytesOnly},
    {Op::Sub, OfTerms, BytesAndShorts},
    {Op::Sum, OfTerms, BytesOnly},

    {Op::Elu, OfTable, BytesOnly},
    {Op::Exp, OfTable, BytesAndShorts},
    {Op::Gelu, OfTable, BytesOnly},
    {Op::Log, OfTable, BytesAndShorts},
    {Op::Rsqrt, OfTable, BytesAndShorts},

    {Op::Logistic, ZeroToOne, BytesAndShorts},
    {Op::Softmax, ZeroToOne, BytesAndShorts},
    {Op::L2Normalization, MinusOneToOne, BytesOnly},
    {Op::Tanh, MinusOneToOne, BytesAndShorts},

    {Op::AveragePool2D, Tied, BytesAndShorts},
    {Op::BatchToSpaceND, Tied, BytesAndShorts},
    {Op::BroadcastTo, Tied, BytesAndShorts},
    {Op::Concatenation, Tied, BytesAndShorts},
    {Op::DepthToSpace, Tied, BytesOnly},
    {Op::DynamicUpdateSlice, Tied, BytesOnly},
    {Op::ExpandDims, Tied, BytesAndShorts},
    {Op::Gather, Tied, BytesAndShorts},
    {Op::GatherND, Tied, BytesAndShorts},
    {Op::MaxPool2D, Tied, BytesAndShorts},
    {Op::Maximum, Tied, BytesAndShorts},
    {Op::Minimum, Tied, BytesAndShorts},
    {Op::MirrorPad, Tied, BytesAndShorts},
    {Op::Pack, Tied, BytesAndShorts},
    {Op::Pad, Tied, BytesAndShorts},
    {Op::PadV2, Tied, BytesAndShorts},
    {Op::ReduceMax, Tied, BytesAndShorts},
    {Op::ReduceMin, Tied, BytesAndShorts},
    {Op::Reshape, Tied, BytesAndShorts},
    {Op::ResizeBilinear, Tied, BytesAndShorts},
    {Op::ResizeNearestNeighbor, Tied, BytesAndShorts},
    {Op::ReverseV2, Tied, BytesAndShorts},
    {Op::Select, Tied, BytesAndShorts},
    {Op::SelectV2, Tied, BytesAndShorts},
    {Op::Slice, Tied, BytesAndShorts},
    {Op::SpaceToBatchND, Tied, BytesAndShorts},
    {Op::SpaceToDepth, Tied, BytesOnly},
    {Op::Split, Tied, BytesAndShorts},
    {Op::SplitV, Tied, BytesAndShorts},
    {Op::Squeeze, Tied, BytesAndShorts},
    {Op::StridedSlice, Tied, BytesAndShorts},
    {Op::Tile, Tied, BytesOnly},
    {Op::Transpose, Tied, BytesAndShorts},
    {Op::Unpack, Tied, BytesAndShorts},

    {Op::ArgMax, None, BytesOnly},
    {Op::ArgMin, None, BytesOnly},
    {Op::Shape, None, BytesAndShorts},
});

} // namespace

std::optional<Interval> IntegerForm::fixedRange(ElementType element) const {
    if (resultScale != ZeroToOne && resultScale != MinusOneToOne)
        return std::nullopt;
    if (element == ElementType::Int16)
        return Interval{-1, 32767.0F / 32768};
    return resultScale == ZeroToOne ? Interval{0, 255.0F / 256} : Interval{-1, 127.0F / 128};
}

const IntegerForm* integerFormOf(Op op) {
    const auto* form = std::ranges::find(integerForms, op, &IntegerForm::op);
    return form == integerForms.end() ? nullptr : form;
}

} // namespace gs::passes
