// Activations that TensorFlow spells with several operators, and TFLite has as one. The last operator is the root, and
// those before it may be lowered already.

#include "passes/lower_tf/lowering.h"
#include "passes/rules.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gs::passes {
namespace {

bool plainlyIs(NodeRef node, Op op) {
    return node && info(node.op()).twin == op && node.activation() == Activation::None;
}

/// The operator that gives the value, if nothing else needs that.
NodeRef privateProducer(ValueRef value, Op op) {
    return value.hasOneUse() && plainlyIs(value.producer(), op) ? value.producer() : NodeRef();
}

/// A float scalar, also where it is written as a square root.
std::optional<double> numberIn(ValueRef value) {
    const bool isRoot = plainlyIs(value.producer(), Op::Sqrt);
    const ValueRef constant = isRoot ? value.producer().input() : value;
    if (!constant.isConstant() || constant.element() != ElementType::Float32 || !constant.shape().empty())
        return std::nullopt;
    const double number = constant->data->load<float>(0);
    return isRoot ? std::sqrt(number) : number;
}

/// As near as float32 comes.
bool isAbout(double number, double exact) {
    return std::abs(number / exact - 1) < 4 * std::numeric_limits<float>::epsilon();
}

/// The other operand of an Add of that number.
ValueRef addendBeside(double number, ValueRef sum) {
    if (const NodeRef add = privateProducer(sum, Op::Add))
        for (const Slot side : {binary::lhs, binary::rhs})
            if (numberIn(add[side]) == number)
                return add[binary::otherThan(side)];
    return {};
}

/// A product, however it is bracketed.
struct Product {
    double number = 1;
    std::vector<ValueRef> tensors;
    int operatorsLeft = 8;

    /// Whether the operator multiplies, and so has been taken apart.
    bool takeApart(NodeRef node) {
        const auto divisor = plainlyIs(node, Op::Div) ? numberIn(node[binary::rhs]) : std::nullopt;
        if (!(divisor || plainlyIs(node, Op::Mul) || plainlyIs(node, Op::Neg)) || --operatorsLeft < 0)
            return false;
        multiplyBy(node.input());
        if (plainlyIs(node, Op::Mul))
            multiplyBy(node[binary::rhs]);
        else
            number /= divisor.value_or(-1);
        return true;
    }

    void multiplyBy(ValueRef value) {
        if (const auto scalar = numberIn(value))
            number *= *scalar;
        else if (!value.hasOneUse() || !takeApart(value.producer()))
            tensors.push_back(value);
    }
};

bool isMultipleOf(ValueRef x, double number, ValueRef multiple) {
    Product product;
    product.multiplyBy(multiple);
    return product.tensors == std::vector{x} && isAbout(product.number, number);
}

/// For c * x * gate(x), where activation(x) = x * gate(x) / `ceiling`.
Outcome fuseGatedProduct(Op activation, double ceiling, bool (*isGate)(ValueRef gate, ValueRef x), NodeRef node,
                         Builder& builder) {
    Product product;
    if (!product.takeApart(node) || product.tensors.size() != 2 || node.result().element() != ElementType::Float32)
        return unrelated(node, "it is not a product of two float tensors");
    if (isGate(product.tensors[0], product.tensors[1]))
        std::swap(product.tensors[0], product.tensors[1]);
    const ValueRef x = product.tensors[0];
    const auto factor = static_cast<float>(product.number * ceiling);
    if (!isGate(product.tensors[1], x) || !std::isnormal(factor))
        return unrelated(node, "neither factor is that function of the other");
    builder.labelRole(product.tensors[1].producer(), "gate");
    const Draft activated(activation, {x});
    return lowering::finishAs(
        node,
        isAbout(factor, 1) ? activated : Draft(Op::Mul, {builder.add(activated, "activated"), builder.scalar(factor)}),
        builder);
}

/// 1 + erf(x / √2), or erfc(-x / √2).
bool isErrorGate(ValueRef gate, ValueRef x) {
    if (const NodeRef erfc = privateProducer(gate, Op::TfErfc))
        return isMultipleOf(x, -1 / std::numbers::sqrt2, erfc.input());
    const ValueRef term = addendBeside(1, gate);
    const NodeRef erf = term ? privateProducer(term, Op::TfErf) : NodeRef();
    return erf && isMultipleOf(x, 1 / std::numbers::sqrt2, erf.input());
}

/// relu6(x + 3).
bool isHardGate(ValueRef gate, ValueRef x) {
    const NodeRef clamp = privateProducer(gate, Op::Relu6);
    return clamp && addendBeside(3, clamp.input()) == x;
}

Outcome intoGelu(NodeRef node, Builder& builder) {
    return fuseGatedProduct(Op::Gelu, 2, isErrorGate, node, builder);
}

Outcome intoHardSwish(NodeRef node, Builder& builder) {
    return fuseGatedProduct(Op::HardSwish, 6, isHardGate, node, builder);
}

Outcome intoPRelu(NodeRef node, Builder& builder) {
    constexpr std::size_t highestRank = 4;
    const NodeRef above = privateProducer(node[binary::lhs], Op::Relu);
    const NodeRef scaled = above ? privateProducer(node[binary::rhs], Op::Mul) : NodeRef();
    const NodeRef below = scaled ? privateProducer(scaled[binary::rhs], Op::Relu) : NodeRef();
    const NodeRef minus = below ? scaled[binary::lhs].producer() : NodeRef();
    if (!plainlyIs(minus, Op::Neg) || !isMultipleOf(above.input(), -1, below.input()))
        return unrelated(node, "it does not add the two halves of one tensor");
    const ValueRef x = above.input();
    const ValueRef slopes = minus.input();
    if (!slopes.isConstant() || x.element() != ElementType::Float32 || x.shape().size() > highestRank ||
        broadcastShape(x.shape(), slopes.shape()) != x.shape())
        return unrelated(node, "PRELU takes only constant float slopes that fit an input of up to rank 4");
    builder.labelRole(above, "upper half");
    builder.labelRole(below, "lower half");
    return lowering::finishAs(node, Draft(Op::PRelu, {x, slopes}), builder);
}

const Rule productIntoGelu{
    .name = "product-into-gelu",
    .law = "x * (1 + erf(x / √2)) / 2 = gelu(x)",
    .roots = {Op::TfMul},
    .propose = intoGelu,
    .example = R"(graph main(x: f32[8]) -> (y) {
  half = const f32[] [0.5]
  k = const f32[] [-0.70710678]
  halved = MUL(half, x)
  scaled = MUL(x, k)
  gate = tf.Erfc(scaled)
  y = tf.Mul(halved, gate)
})",
    .guards =
        {
            "it is not a product of two float tensors",
            "neither factor is that function of the other",
        },
};

const Rule productIntoHardSwish{
    .name = "product-into-hard-swish",
    .law = "x * relu6(x + 3) / 6 = hard_swish(x)",
    .roots = {Op::TfMul},
    .propose = intoHardSwish,
    .example = R"(graph main(x: f32[8]) -> (y) {
  three = const f32[] [3]
  six = const f32[] [6]
  raised = ADD(x, three)
  gate = RELU6(raised)
  share = DIV(gate, six)
  y = tf.Mul(x, share)
})",
    .guards = {"it is not a product of two float tensors", "neither factor is that function of the other"},
};

const Rule halvesIntoPRelu{
    .name = "halves-into-prelu",
    .law = "relu(x) + -a * relu(-x) = prelu(x, a)",
    .roots = {Op::TfAdd, Op::TfAddV2},
    .propose = intoPRelu,
    .example = R"(graph main(x: f32[4,2]) -> (y) {
  a = const f32[2] [0.25, -2]
  above = RELU(x)
  minus_a = NEG(a)
  minus_x = NEG(x)
  below = RELU(minus_x)
  scaled = MUL(minus_a, below)
  y = tf.AddV2(above, scaled)
})",
    .guards =
        {
            "it does not add the two halves of one tensor",
            "PRELU takes only constant float slopes that fit an input of up to rank 4",
        },
};

} // namespace

Rules activationIdiomRules() {
    return {productIntoGelu, productIntoHardSwish, halvesIntoPRelu};
}

} // namespace gs::passes
