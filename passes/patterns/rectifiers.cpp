// A formula in x with one slope above zero and another below   becomes   a PReLU, a leaky ReLU or a ReLU.
//
// Relu, Abs, Minimum, sums and multiples all satisfy f(c * x) = c * f(x) for c > 0, and so does any formula made of
// them. Its values at 1 and -1 therefore tell all about it, however it is spelled.

#include "passes/common/guards.h"
#include "passes/common/upstream.h"
#include "passes/common/weights.h"
#include "passes/patterns/terms.h"
#include "passes/rules.h"

#include <algorithm>
#include <cmath>

namespace gs::passes {
namespace {

constexpr std::size_t mostOperators = 12;

bool isOneOf(Op op, std::initializer_list<Op> ops) {
    return std::ranges::count(ops, info(op).twin) > 0;
}

bool compares(Op op) {
    return isOneOf(op, {Op::Greater, Op::GreaterEqual, Op::Less, Op::LessEqual});
}

bool bends(const Node& node) {
    return isOneOf(node.op, {Op::Relu, Op::Abs, Op::Minimum, Op::Maximum}) || compares(node.op) ||
           (info(node.op).has(Trait::FusesActivation) && fusedActivationOf(node) == Activation::Relu);
}

bool mayBePart(Op op) {
    using enum Op;
    return isOneOf(op, {Relu, Abs, Neg, Add, Sub, Mul, Div, Minimum, Maximum, Select, SelectV2, Cast}) || compares(op);
}

/// The variable of the formula is read at least twice in it. The nearest candidates come first.
std::vector<ValueId> candidatesBefore(NodeId root, const Model& model) {
    std::vector<NodeId> nodes{root};
    std::vector<ValueId> read;
    std::vector<ValueId> candidates;
    bool hasBend = false;
    for (std::size_t next = 0; next < std::min(nodes.size(), mostOperators); ++next) {
        hasBend |= bends(model[nodes[next]]);
        for (const ValueId operand : model[nodes[next]].operands) {
            if (!operand || model[operand].data)
                continue;
            const auto earlierReads = std::ranges::count(read, operand);
            read.push_back(operand);
            const NodeId producer = model.producer(operand);
            if (earlierReads == 1)
                candidates.push_back(operand);
            if (earlierReads == 0 && producer && mayBePart(model[producer].op))
                nodes.push_back(producer);
        }
    }
    return hasBend ? candidates : std::vector<ValueId>();
}

/// A Sample is what a part of the formula gives for one x, for each element of the constants in it.
struct Sample {
    Constant value;
    /// The part is in proportion to x. Any other depends on nothing but the sign of x.
    bool growsWithX = false;

    bool isZero() const { return std::ranges::count(value.numbers, 0) == std::ssize(value.numbers); }
};
using MaybeSample = std::optional<Sample>;

template <class Function>
MaybeSample combine(const MaybeSample& a, const MaybeSample& b, bool growsWithX, Function function) {
    const std::size_t count = std::max(a->value.numbers.size(), b->value.numbers.size());
    const bool isSingle = std::min(a->value.numbers.size(), b->value.numbers.size()) == 1;
    if (!isSingle && withoutLeadingOnes(a->value.shape) != withoutLeadingOnes(b->value.shape))
        return std::nullopt;
    Sample result{{broadcastShape(a->value.shape, b->value.shape)}, growsWithX};
    for (std::size_t index = 0; index < count; ++index)
        result.value.numbers.push_back(function(a->value.numbers[index % a->value.numbers.size()],
                                                b->value.numbers[index % b->value.numbers.size()]));
    return result;
}

/// Two parts can be added or compared only if they grow alike. Zero goes with either kind.
template <class Function>
MaybeSample combineAlike(const MaybeSample& a, const MaybeSample& b, Function function) {
    if (a->growsWithX != b->growsWithX && !(a->growsWithX ? b : a)->isZero())
        return std::nullopt;
    return combine(a, b, a->growsWithX || b->growsWithX, function);
}

/// A Sampler evaluates the formula for one value of x.
class Sampler {
public:
    Sampler(ValueRef x, double at) : _x(x), _at(at) {}

    MaybeSample resultOf(NodeRef node) {
        if (!node || !mayBePart(node.op()) || ++_visits > 2 * mostOperators)
            return std::nullopt;
        std::vector<MaybeSample> operands;
        for (const ValueRef operand : node.operands())
            if (!operands.emplace_back(valueOf(operand)))
                return std::nullopt;
        MaybeSample result = apply(node, operands);
        if (result && node.activation() != Activation::None)
            result = node.activation() == Activation::Relu ? rectify(result) : std::nullopt;
        for (const double number : result ? result->value.numbers : std::vector<double>())
            _largest = std::isfinite(number) ? std::max(_largest, std::abs(number)) : HUGE_VAL;
        _passesNaN &= !isOneOf(node.op(), {Op::Minimum, Op::Maximum, Op::Select, Op::SelectV2});
        return result;
    }

    /// This is the largest magnitude on the way.
    double largest() const { return _largest; }
    bool passesNaN() const { return _passesNaN; }

private:
    MaybeSample valueOf(ValueRef value) {
        if (value == _x)
            return Sample{{{}, {_at}}, true};
        if (std::optional<Constant> constant = constantIn(value))
            return constant->numbers.empty() ? MaybeSample() : Sample{std::move(*constant)};
        return resultOf(value.producer());
    }

    static MaybeSample rectify(const MaybeSample& sample) {
        return combine(sample, sample, sample->growsWithX, [](double a, double /*same*/) { return std::max(a, 0.0); });
    }

    static MaybeSample choose(const MaybeSample& condition, const MaybeSample& whenTrue, const MaybeSample& whenFalse) {
        const auto kept = combine(condition, whenTrue, whenTrue->growsWithX, std::multiplies());
        const auto other = combine(condition, whenFalse, whenFalse->growsWithX,
                                   [](double holds, double number) { return (1 - holds) * number; });
        const bool areAlike = combineAlike(whenTrue, whenFalse, std::plus()).has_value();
        return kept && other && areAlike ? combineAlike(kept, other, std::plus()) : std::nullopt;
    }

    static MaybeSample asMask(MaybeSample comparison) {
        if (comparison)
            comparison->growsWithX = false;
        return comparison;
    }

    static MaybeSample apply(NodeRef node, const std::vector<MaybeSample>& operands) {
        const MaybeSample& a = operands.front();
        const MaybeSample& b = operands.back();
        using enum Op;
        switch (info(node.op()).twin) {
        case Relu: return rectify(a);
        case Abs: return combine(a, a, a->growsWithX, [](double one, double /*same*/) { return std::abs(one); });
        case Neg: return combine(a, a, a->growsWithX, [](double one, double /*same*/) { return -one; });
        case Cast:
            return node.input().element() == ElementType::Bool && node.result().element() == ElementType::Float32
                       ? a
                       : std::nullopt;
        case Add: return combineAlike(a, b, std::plus());
        case Sub: return combineAlike(a, b, std::minus());
        case Minimum: return combineAlike(a, b, std::ranges::min);
        case Maximum: return combineAlike(a, b, std::ranges::max);
        case Greater: return asMask(combineAlike(a, b, std::greater()));
        case GreaterEqual: return asMask(combineAlike(a, b, std::greater_equal()));
        case Less: return asMask(combineAlike(a, b, std::less()));
        case LessEqual: return asMask(combineAlike(a, b, std::less_equal()));
        case Mul:
            return a->growsWithX && b->growsWithX ? std::nullopt
                                                  : combine(a, b, a->growsWithX || b->growsWithX, std::multiplies());
        case Div: return constantIn(node[binary::rhs]) ? combine(a, b, a->growsWithX, std::divides()) : std::nullopt;
        default: return choose(a, operands[choice::whenTrue], b);
        }
    }

    ValueRef _x;
    double _at;
    std::size_t _visits = 0;
    double _largest = 0;
    bool _passesNaN = true;
};

struct Rectifier {
    ValueRef x;
    Shape shape;
    Floats slopes;
    bool passesNaN = true;
};

std::optional<Rectifier> asRectifier(NodeRef root, ValueRef x) {
    // Where much larger terms cancel, the formula's own rounding is part of its result.
    constexpr double largestTerm = 64;
    Sampler above(x, 1);
    Sampler below(x, -1);
    const MaybeSample atOne = above.resultOf(root);
    const auto isOne = [](double number) { return isAbout(number, 1); };
    if (!atOne || !atOne->growsWithX || !std::ranges::all_of(atOne->value.numbers, isOne))
        return std::nullopt;
    const MaybeSample atMinusOne = below.resultOf(root);
    if (!atMinusOne || !atMinusOne->growsWithX || std::max(above.largest(), below.largest()) > largestTerm)
        return std::nullopt;
    Rectifier rectifier{x, atMinusOne->value.shape, {}, below.passesNaN()};
    for (const double number : atMinusOne->value.numbers)
        rectifier.slopes.push_back(0.0F - static_cast<float>(number));
    return std::ranges::all_of(rectifier.slopes, isOne) ? std::nullopt : std::optional(rectifier);
}

Outcome fuseRectifier(NodeRef node, Builder& builder) {
    constexpr std::size_t highestRank = 4;
    std::optional<Rectifier> rectifier;
    for (const ValueId candidate : candidatesBefore(node.id(), builder.model()))
        if (!rectifier)
            rectifier = asRectifier(node, builder.ref(candidate));
    if (!rectifier)
        return unrelated(node, "it does not give one tensor with another slope below zero");
    const auto& [x, shape, slopes, passesNaN] = *rectifier;
    GS_CHECK(isFloat32(node));
    const bool hasOneSlope = std::ranges::count(slopes, slopes[0]) == std::ssize(slopes);
    if (broadcastShape(x.shape(), shape) != x.shape() || (!hasOneSlope && x.shape().size() > highestRank))
        return miss(node, "PRELU takes only slopes that fit an input of up to rank 4");
    if (!passesNaN) {
        GS_CHECK(getsNoNaN(node, x, builder.model()));
    }
    builder.labelRole(node, "joins the halves");
    if (!hasOneSlope) {
        const ValueRef alpha = builder.floats(builder.scopeName("slopes"), withoutLeadingOnes(shape), slopes);
        return replaceRoot(Draft(Op::PRelu, {x, alpha}), builder);
    }
    return replaceRoot(slopes[0] == 0 ? Draft(Op::Relu, {x}) : Draft(Op::LeakyRelu, {x}).set(attr::alpha, slopes[0]),
                       builder);
}

/// A frozen graph spells a PRelu as a sum, which must be seen before its parts are lowered.
std::vector<Op> rectifierRoots() {
    std::vector<Op> roots = withUnsavedTwins({Op::Add});
    roots.insert(roots.end(), {Op::Sub, Op::Mul, Op::Minimum, Op::Maximum, Op::Select, Op::SelectV2});
    return roots;
}

const Rule halvesIntoPRelu{
    .name = "halves-into-prelu",
    .law = "relu(x) + a * min(x, 0) = prelu(x, a), in any spelling",
    .roots = rectifierRoots(),
    .propose = fuseRectifier,
    .example = R"(graph main(x: f32[4,2]) -> (y) {
  half_slope = const f32[2] [0.125, -1]
  above = RELU(x)
  size = ABS(x)
  twice_below = SUB(x, size)
  scaled = MUL(twice_below, half_slope)
  y = ADD(above, scaled)
})",
    .guards = Guards{"it does not give one tensor with another slope below zero",
                     "PRELU takes only slopes that fit an input of up to rank 4"} +
              float32Guards + nanGuards,
};

} // namespace

Rules rectifierRules() {
    return {halvesIntoPRelu};
}

} // namespace gs::passes
