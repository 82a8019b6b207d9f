// Einsum by its definition, so that it shares nothing with the matrix products that it is lowered to.

#include "core/ops/einsum.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"

#include <algorithm>

namespace gs::kernels {
namespace {

/// How far a step of each of `all` labels moves in a tensor.
Ints stridesByLabel(const Contraction::Labels& all, const Contraction::Labels& labels, const Shape& shape) {
    const Ints own = broadcastStrides(shape, shape);
    Ints strides(all.size());
    for (std::size_t axis = 0; axis < labels.size(); ++axis)
        strides[all.find(labels[axis])] += own[axis];
    return strides;
}

void sumOfProducts(Call& call) {
    const Contraction contraction = contractionOf(call);
    // The last operand's axes go innermost: it is the one with the weights, which are then read in a row.
    Contraction::Labels all;
    for (const Contraction::Labels& labels : contraction.operands) {
        for (const char label : labels) {
            std::erase(all, label);
            all += label;
        }
    }
    const Shape space = contraction.shapeOf(all);
    call.interpreter().spend(workPerElement * static_cast<double>(sizeOf(space)));

    constexpr std::array<float, 1> one{1};
    const bool isPair = call.operandCount() == 2;
    const auto a = call.in<float>(binary::lhs);
    const auto b = isPair ? call.in<float>(binary::rhs) : std::span<const float>(one);
    const auto result = call.out<float>();
    std::ranges::fill(result, 0);
    walk<3>(space,
            {stridesByLabel(all, contraction.operands[0], call.shape(binary::lhs)),
             isPair ? stridesByLabel(all, contraction.operands[1], call.shape(binary::rhs)) : Ints(all.size()),
             stridesByLabel(all, contraction.result, call.resultShape())},
            [&](const auto& at) { result[at[2]] += a[at[0]] * b[at[1]]; });
}

} // namespace

void addContractions(KernelTable& table) {
    table.add(ElementType::Float32, {
                                        {Op::Einsum, sumOfProducts},
                                    });
}

} // namespace gs::kernels
