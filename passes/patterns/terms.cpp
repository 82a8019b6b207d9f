#include "passes/patterns/terms.h"

#include "core/ir/elements.h"
#include "core/ops/dialect.h"

#include <algorithm>
#include <cmath>

namespace gs::passes {
namespace {

ValueRef storedFor(ValueRef value) {
    const NodeRef source = value.producer();
    return source.is(Op::Dequantize) ? source.input() : value;
}

/// A frozen TensorFlow graph may spell a number as a square root.
std::optional<double> numberIn(ValueRef value) {
    const bool isRoot = plainlyIs(value.producer(), Op::Sqrt);
    const ValueRef operand = isRoot ? value.producer().input() : value;
    if (!operand.hasStaticShape() || sizeOf(operand.shape()) != 1)
        return std::nullopt;
    const std::optional<Constant> constant = constantIn(operand);
    if (!constant)
        return std::nullopt;
    return isRoot ? std::sqrt(constant->numbers[0]) : constant->numbers[0];
}

} // namespace

bool plainlyIs(NodeRef node, Op op) {
    return node.actsAs(op) && node.activation() == Activation::None;
}

std::optional<Constant> constantIn(ValueRef value) {
    constexpr Dim mostElements = 1 << 20;
    const ValueRef stored = storedFor(value);
    if (!stored.isConstant() || !holdsNumbers(stored.element()) || sizeOf(stored.shape()) > mostElements)
        return std::nullopt;
    const Quantization& scales = stored->quantization;
    const bool isReal = isFloat(stored.element());
    if (!isReal && (scales.scale.size() != 1 || scales.zeroPoint.size() != 1))
        return std::nullopt;
    Constant constant{stored.shape()};
    for (std::size_t index = 0; std::cmp_less(index, sizeOf(constant.shape)); ++index) {
        const double number = toDouble(numberAt(stored.element(), *stored->data, index));
        constant.numbers.push_back(isReal ? number
                                          : scales.scale[0] * (number - static_cast<double>(scales.zeroPoint[0])));
    }
    return constant;
}

std::optional<WithNumber> splitOffNumber(NodeRef node) {
    for (const Slot side : {binary::rhs, binary::lhs}) {
        const ValueRef other = node[binary::otherThan(side)];
        const std::optional<double> number = node[side] && other ? numberIn(node[side]) : std::nullopt;
        // A number of a higher rank would give the result more axes.
        const std::size_t rank = other && other->type.shape ? other.shape().size() : 0;
        if (number && node[side]->type.shape.value_or(Shape()).size() <= rank)
            return WithNumber{other, *number, side == binary::lhs};
    }
    return std::nullopt;
}

bool isAbout(double number, double exact) {
    return std::abs(number - exact) <= 1e-6 * std::abs(exact);
}

std::optional<Product> Product::of(NodeRef node) {
    Product product;
    return product.takeApart(node, 1) ? std::optional(product) : std::nullopt;
}

ValueRef Product::baseOfPower(double exponent) const {
    const bool isPower = _factors.size() == 1 && _factors[0].exponent == exponent && isAbout(_number, 1);
    return isPower ? _factors[0].base : ValueRef();
}

bool Product::takeApartWithNumber(NodeRef node, const WithNumber& operands, double exponent) {
    if (plainlyIs(node, Op::Pow)) {
        if (!operands.isNumberLeft)
            multiplyBy(operands.tensor, exponent * operands.number);
        return !operands.isNumberLeft;
    }
    const bool divides = plainlyIs(node, Op::Div);
    _number *= std::pow(operands.number, divides && !operands.isNumberLeft ? -exponent : exponent);
    multiplyBy(operands.tensor, divides && operands.isNumberLeft ? -exponent : exponent);
    return true;
}

bool Product::takeApart(NodeRef node, double exponent) {
    // The root of a product is not the product of the roots, where the factors are negative.
    if (!node || exponent != std::trunc(exponent) || --_operatorsLeft < 0)
        return false;
    constexpr auto powers =
        std::to_array<std::pair<Op, double>>({{Op::Neg, 1}, {Op::Square, 2}, {Op::Sqrt, 0.5}, {Op::Rsqrt, -0.5}});
    for (const auto& [op, power] : powers) {
        if (plainlyIs(node, op)) {
            _number *= op == Op::Neg ? std::pow(-1, exponent) : 1;
            multiplyBy(node.input(), exponent * power);
            return true;
        }
    }
    if (!plainlyIs(node, Op::Mul) && !plainlyIs(node, Op::Div) && !plainlyIs(node, Op::Pow))
        return false;
    if (const std::optional<WithNumber> operands = splitOffNumber(node))
        return takeApartWithNumber(node, *operands, exponent);
    if (plainlyIs(node, Op::Pow))
        return false;
    multiplyBy(node[binary::lhs], exponent);
    multiplyBy(node[binary::rhs], plainlyIs(node, Op::Div) ? -exponent : exponent);
    return true;
}

void Product::multiplyBy(ValueRef value, double exponent) {
    if (value.hasOneUse() && takeApart(value.producer(), exponent))
        return;
    if (const auto known = std::ranges::find(_factors, value, &Factor::base); known != _factors.end())
        known->exponent += exponent;
    else
        _factors.push_back({value, exponent});
}

ValueRef rootOfSquare(ValueRef value) {
    const std::optional<Product> product = Product::of(value.producer());
    const ValueRef base = product ? product->baseOfPower(2) : ValueRef();
    return base && plainlyIs(base.producer(), Op::Abs) ? base.producer().input() : base;
}

bool isScaledNext(NodeRef node) {
    if (needsLowering(node.op()) || !node.result().hasOneUse())
        return false;
    const NodeRef next = node.result().users()[0];
    const auto operands = plainlyIs(next, Op::Mul) || plainlyIs(next, Op::Div) ? splitOffNumber(next) : std::nullopt;
    return operands && std::isnormal(operands->number) && !(operands->isNumberLeft && plainlyIs(next, Op::Div));
}

Outcome replaceRoot(const Draft& draft, Builder& builder, double factor) {
    const NodeRef root = builder.root();
    builder.labelLeftovers("fused");
    const Draft scaled =
        isAbout(factor, 1) ? draft
                           : Draft(Op::Mul, {builder.add(draft, "fused"), builder.scalar(static_cast<float>(factor))});
    if (!needsLowering(root.op()))
        return builder.replace(root, scaled);
    // Such a root may have declared less of its shape than is known now.
    builder.takeOver({root.result()}, {builder.add(scaled, "scaled")});
    return builder.finishWithoutRoot();
}

} // namespace gs::passes
