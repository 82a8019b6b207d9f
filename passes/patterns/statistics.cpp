#include "passes/patterns/statistics.h"

#include "core/ops/permutation.h"
#include "passes/common/guards.h"

#include <cmath>

namespace gs::passes {
namespace {

bool isBehindRoot(const Statistic& statistic) {
    return std::abs(statistic.exponent) == 1;
}

/// This takes the node into the statistic, and gives what it reads. The result is absent if the node does not fit.
ValueRef takeIn(NodeRef node, Statistic& statistic) {
    const bool hasNumber = plainlyIs(node, Op::Add) || plainlyIs(node, Op::Maximum) || plainlyIs(node, Op::Mul) ||
                           plainlyIs(node, Op::Div) || plainlyIs(node, Op::Pow);
    const std::optional<WithNumber> operands = hasNumber ? splitOffNumber(node) : std::nullopt;
    const bool isPowerOfHalf = node.is(Op::Pow) && operands && !operands->isNumberLeft && operands->number == 0.5;
    if (node.is(Op::Sqrt) || isPowerOfHalf || (node.is(Op::Rsqrt) && statistic.epsilon == 0)) {
        statistic.exponent *= node.is(Op::Rsqrt) ? -0.5 : 0.5;
        statistic.epsilon *= statistic.epsilon;
        statistic.weight *= statistic.weight;
        return node.input();
    }
    if (!operands || !(operands->number > 0) || node.is(Op::Pow) || (node.is(Op::Div) && operands->isNumberLeft))
        return {};
    if (node.is(Op::Mul, Op::Div)) {
        statistic.weight *= node.is(Op::Mul) ? operands->number : 1 / operands->number;
        return operands->tensor;
    }
    if (statistic.safeguard != Statistic::Safeguard::None || statistic.weight != 1)
        return {};
    using enum Statistic::Safeguard;
    const Statistic::Safeguard added = isBehindRoot(statistic) ? AddedToRoot : AddedToSum;
    statistic.safeguard = node.is(Op::Add) ? added : Floor;
    statistic.epsilon = operands->number;
    return operands->tensor;
}

} // namespace

bool Statistic::isSum() const {
    return reduction.is(Op::Sum) && isAbout(weight, 1);
}

bool Statistic::isMean() const {
    if (reduction.is(Op::Mean))
        return isAbout(weight, 1);
    Shape summed;
    for (const Dim axis : axes)
        summed.push_back(of.shape()[axis]);
    return isStatic(summed) && isAbout(weight * static_cast<double>(sizeOf(summed)), 1);
}

std::optional<Statistic> statisticIn(const Factor& factor) {
    constexpr int mostOperators = 8;
    Statistic statistic{.exponent = factor.exponent};
    bool isReshaped = false;
    NodeRef node = factor.base.producer();
    for (int count = 0; node && !node.is(Op::Sum, Op::Mean) && count < mostOperators; ++count) {
        isReshaped |= onlyReshapes(node);
        node = (onlyReshapes(node) ? node.input() : takeIn(node, statistic)).producer();
    }
    if (!node.is(Op::Sum, Op::Mean) || !node[reduce::axes].isConstant() || !node.input()->type.shape ||
        !factor.base->type.shape)
        return std::nullopt;

    statistic.reduction = node;
    statistic.of = node.input();
    Shape kept = statistic.of.shape();
    std::set<Dim> axes;
    for (const Dim axis : node.operation().integers(reduce::axes))
        axes.insert(static_cast<Dim>(axisIn(axis, kept.size())));
    for (const Dim axis : axes)
        kept[axis] = 1;
    statistic.axes.assign(axes.begin(), axes.end());
    const Shape shape = paddedToRank(factor.base.shape(), kept.size());
    const bool hasKeptShape = isReshaped || !node[attr::keepDims] ? sameShapeGivenSize(shape, kept) : shape == kept;
    return hasKeptShape ? std::optional(statistic) : std::nullopt;
}

} // namespace gs::passes
