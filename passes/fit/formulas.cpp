// An activation that a target lacks is spelled with arithmetic. In f32 that is exact, and in integers each step rounds.

#include "core/ir/elements.h"
#include "passes/common/storage.h"
#include "passes/common/upstream.h"
#include "passes/fit/fitting.h"

#include <algorithm>
#include <cmath>

namespace gs::passes {
namespace {

/// A Speller adds operators that compute in the type of the root's result.
class Speller {
public:
    Speller(Builder& builder, const Storage& result) : _builder(builder), _element(result.element) {}

    /// In integers, the result saturates beyond the range.
    ValueRef add(const Draft& draft, const std::string& name, Interval range) const {
        return add(draft, name, storageFor(range));
    }
    ValueRef add(const Draft& draft, const std::string& name, const Storage& storage) const {
        return addStored(_builder, draft, name, storage);
    }
    ValueRef constant(float number) const { return constant(number, storageFor({number, number})); }
    ValueRef constant(float number, const Storage& storage) const {
        return storage.isFloat() ? _builder.scalar(number)
                                 : _builder.constant(_builder.scopeName("constant"), storage.store({}, {number}));
    }
    Draft sum(ValueRef left, ValueRef right) const {
        return isFloat(_element) ? Draft(Op::Add, {left, right}) : integerSum(Op::Add, left, right);
    }
    /// The integer kernel has its scale built in.
    ValueRef logistic(ValueRef input) const {
        const Storage bytes = Storage{ElementType::Int8, 0x1p-8F, -128}.shiftedTo(_element);
        return add({Op::Logistic, {input}}, "gate", isFloat(_element) ? Storage() : bytes);
    }

private:
    Storage storageFor(Interval range) const {
        return isFloat(_element) ? Storage() : Storage::covering(_element, range);
    }

    Builder& _builder;
    ElementType _element;
};

Draft spellGelu(NodeRef node, const Speller& speller) {
    // (1 + tanh(z)) / 2 = logistic(2z), so these are twice the usual two factors.
    constexpr float linear = 1.5957691216F;
    constexpr float cubic = 0.0713548163F;
    // From here on, a gate of eight bits is shut or open.
    constexpr float widestSquare = 9;
    constexpr float widestLogit = 6.5F;
    const ValueRef x = node.input();
    const ValueRef square = speller.add({Op::Mul, {x, x}}, "square", Interval{0, widestSquare});
    const ValueRef bend =
        speller.add({Op::Mul, {square, speller.constant(cubic)}}, "bend", Interval{0, cubic * widestSquare});
    const ValueRef slope =
        speller.add(speller.sum(bend, speller.constant(linear)), "slope", Interval{0, linear + cubic * widestSquare});
    const ValueRef logit = speller.add({Op::Mul, {x, slope}}, "logit", Interval{-widestLogit, widestLogit});
    return {Op::Mul, {x, speller.logistic(logit)}};
}

Draft spellHardSwish(NodeRef node, const Speller& speller) {
    const ValueRef x = node.input();
    const Draft shifted = speller.sum(x, speller.constant(3)).set(attr::activation, Activation::Relu6);
    const Draft gate(Op::Mul, {speller.add(shifted, "ramp", Interval{0, 6}), speller.constant(1.0F / 6)});
    return {Op::Mul, {x, speller.add(gate, "gate", Interval{0, 1})}};
}

Draft spellPRelu(NodeRef node, const Speller& speller) {
    const ValueRef x = node.input();
    const Storage own = *Storage::of(*x);
    const ValueRef zero = speller.constant(0, own);
    // A Relu passes NaN on, as the PRelu does.
    const ValueRef above =
        speller.add(own.isFloat() ? Draft(Op::Relu, {x}) : Draft(Op::Maximum, {x, zero}), "above", own);
    const ValueRef below = speller.add({Op::Minimum, {x, zero}}, "below", own);
    return speller.sum(above,
                       speller.add({Op::Mul, {below, node[binary::rhs]}}, "sloped", *Storage::of(*node.result())));
}

struct FormulaRow {
    Op op;
    const char* name;
    const char* formula;
    Draft (*spell)(NodeRef, const Speller&);
    const char* floatExample;
    const char* integerExample;
};

constexpr auto formulaRows = std::to_array<FormulaRow>({
    {Op::Gelu, "gelu", "x * logistic(x * (1.5958 + 0.07135 * x²))", spellGelu, "GELU(x) approximate=true", "GELU(x)"},
    {Op::HardSwish, "hard-swish", "x * relu6(x + 3) / 6", spellHardSwish, "HARD_SWISH(x)", "HARD_SWISH(x)"},
    {Op::PRelu, "prelu", "max(x, 0) + alpha * min(x, 0)", spellPRelu, "PRELU(x, alpha)", "PRELU(x, alpha)"},
});

Outcome spellFormula(const FormulaRow& row, bool wantsExact, NodeRef node, Builder& builder) {
    const std::optional<Storage> result = Storage::of(*node.result());
    const auto isLikeResult = [&](ValueRef operand) {
        return Storage::of(*operand) && operand.element() == result->element;
    };
    if (!result || result->element == ElementType::Int16 || !std::ranges::all_of(node.operands(), isLikeResult))
        return unrelated(node, "its tensors are not all of f32, or all of bytes with one scale");
    const bool isExact = result->isFloat() && (!node.is(Op::Gelu) || node[attr::approximate]);
    if (isExact != wantsExact)
        return unrelated(node, "its formula is {} for it", isExact ? "exact" : "not exact");
    return builder.replace(node, row.spell(node, Speller(builder, *result)));
}

Rule formulaRule(const FormulaRow& row, bool isExact) {
    constexpr const char* floats = "graph main(x: f32[8,3], alpha: f32[3]) -> (y) {{\n  y = {}\n}}";
    constexpr const char* integers =
        "graph main(x: i8[40,3] quant(scale=0.04, zero_point=5), alpha: i8[3] quant(scale=0.002, zero_point=0)) -> (y) "
        "{{\n  y: i8[40,3] quant(scale=0.025, zero_point=-80) = {}\n}}";
    return {
        .name = fmt::format("{}-{}", isExact ? "spell" : "approximate", row.name),
        .law = fmt::format("{}(x) {} {}", row.name, isExact ? "=" : "≈", row.formula),
        .roots = {row.op},
        .propose = std::bind_front(spellFormula, row, isExact),
        .example = isExact ? fmt::format(floats, row.floatExample) : fmt::format(integers, row.integerExample),
        .guards = {"its tensors are not all of f32, or all of bytes with one scale",
                   isExact ? "its formula is not exact for it" : "its formula is exact for it"},
        .fidelity = isExact ? Fidelity() : lossyFit,
    };
}

/// The exponent is 2 or more.
Draft wholePower(ValueRef base, int exponent, Builder& builder) {
    const int rest = exponent % 2 == 0 ? exponent / 2 : exponent - 1;
    const ValueRef lower =
        rest == 1 ? base : builder.add(wholePower(base, rest, builder), fmt::format("power_{}", rest));
    return {Op::Mul, {lower, exponent % 2 == 0 ? lower : base}};
}

std::optional<Draft> powerWithExponent(ValueRef base, float exponent, Builder& builder) {
    constexpr float highestWhole = 64;
    if (std::abs(exponent) == 0.5F)
        return Draft(exponent > 0 ? Op::Sqrt : Op::Rsqrt, {base});
    // Like the power, the logarithm of a negative number is NaN.
    if (exponent != std::round(exponent)) {
        const ValueRef logarithm = builder.add({Op::Log, {base}}, "log");
        const Draft power(Op::Exp, {builder.add({Op::Mul, {logarithm, builder.scalar(exponent)}}, "scaled")});
        return std::abs(exponent) < 1.0F / highestWhole ? std::nullopt : std::optional(power);
    }
    if (exponent == 0 || std::abs(exponent) > highestWhole)
        return std::nullopt;
    const int whole = static_cast<int>(std::abs(exponent));
    const Draft inverse(Op::Div, {builder.scalar(1), base});
    if (whole == 1)
        return exponent > 0 ? Draft(Op::Mul, {base, builder.scalar(1)}) : inverse;
    return wholePower(exponent > 0 ? base : builder.add(inverse, "inverse"), whole, builder);
}

/// The result is empty unless the operand is one finite number, which does not widen the other.
std::optional<float> numberIn(NodeRef node, Slot slot) {
    const ValueRef operand = node[slot];
    if (!operand.isConstant() || operand.element() != ElementType::Float32 || sizeOf(operand.shape()) != 1 ||
        operand.shape().size() > node[binary::otherThan(slot)].shape().size())
        return std::nullopt;
    const auto number = operand->data->load<float>(0);
    return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

Outcome spellPower(NodeRef node, Builder& builder) {
    std::optional<Draft> power;
    if (const std::optional<float> exponent = numberIn(node, binary::rhs))
        power = powerWithExponent(node[binary::lhs], *exponent, builder);
    else if (const std::optional<float> base = numberIn(node, binary::lhs); base > 0.0F)
        power =
            Draft(Op::Exp, {builder.add({Op::Mul, {node[binary::rhs], builder.scalar(std::log(*base))}}, "scaled")});
    if (!power)
        return miss(node, "it has neither one moderate constant as its exponent, nor a positive one as its base");
    return builder.replace(node, *power);
}

/// One gate is the highest number where the condition holds and the lowest elsewhere. The other is its opposite.
std::pair<ValueRef, ValueRef> gatesFor(ValueRef condition, const Storage& storage, Builder& builder) {
    const Speller speller(builder, storage);
    const Draft cast =
        Draft(Op::Cast, {condition}).set(attr::castFrom, ElementType::Bool).set(attr::castTo, storage.element);
    if (storage.isFloat()) {
        constexpr float highest = std::numeric_limits<float>::max();
        const ValueRef twice = builder.add({Op::Mul, {speller.add(cast, "mask", storage), builder.scalar(2)}}, "twice");
        const ValueRef sign = builder.add({Op::Add, {twice, builder.scalar(-1)}}, "sign");
        return {builder.add({Op::Mul, {sign, builder.scalar(highest)}}, "if_true"),
                builder.add({Op::Mul, {sign, builder.scalar(-highest)}}, "if_false")};
    }
    // One step of the mask spans all the steps of the data.
    const ValueRef mask = speller.add(cast, "mask", Storage{storage.element, 255 * storage.scale});
    return {
        speller.add(integerSum(Op::Add, speller.constant(storage.range().least, storage), mask), "if_true", storage),
        speller.add(integerSum(Op::Sub, speller.constant(storage.range().most, storage), mask), "if_false", storage)};
}

Outcome selectByExtremes(NodeRef node, Builder& builder) {
    const std::optional<Storage> storage = Storage::of(*node.result());
    if (!storage || (!storage->isFloat() && storage->element != ElementType::Int8))
        return unrelated(node, "it does not choose between numbers of f32 or i8");
    for (const Slot slot : {choice::whenTrue, choice::whenFalse}) {
        GS_CHECK(sameScale(node, node[slot], node.result()));
        GS_CHECK(getsNoNaN(node, node[slot], builder.model()));
        GS_CHECK(getsNoInfinity(node, node[slot], builder.model()));
    }
    const auto [ifTrue, ifFalse] = gatesFor(node[choice::condition], *storage, builder);
    const ValueRef first = addStored(builder, {Op::Minimum, {node[choice::whenTrue], ifTrue}}, "first", *storage);
    const ValueRef second = addStored(builder, {Op::Minimum, {node[choice::whenFalse], ifFalse}}, "second", *storage);
    return builder.replace(node, Draft(Op::Maximum, {first, second}));
}

Outcome clampByExtremes(NodeRef node, Builder& builder) {
    const std::optional<Storage> storage = Storage::of(*node.input());
    if (!storage)
        return unrelated(node, "its tensors are not all of f32, or all of bytes with one scale");
    GS_CHECK(sameScale(node, node.input(), node.result()));
    GS_CHECK(getsNoNaN(node, node.input(), builder.model()));
    const Speller speller(builder, *storage);
    const ValueRef least = speller.constant(node.is(Op::ReluN1To1) ? -1 : 0, *storage);
    const ValueRef raised = speller.add({Op::Maximum, {node.input(), least}}, "raised", *storage);
    return builder.replace(node, Draft(Op::Minimum, {raised, speller.constant(1, *storage)}));
}

const Rule spellPow{
    .name = "spell-pow",
    .law = "xⁿ = x * x * …;  xᶜ = exp(c * log(x));  cˣ = exp(x * log(c))",
    .roots = {Op::Pow},
    .propose = spellPower,
    .example = R"(graph main(x: f32[8]) -> (y) {
  five = const f32[] [5]
  y = POW(x, five)
})",
    .guards = {"it has neither one moderate constant as its exponent, nor a positive one as its base"},
    .exception = "powers that overflow",
};

const Rule spellSelect{
    .name = "spell-select",
    .law = "select(c, a, b) = max(min(a, c ? ∞ : -∞), min(b, c ? -∞ : ∞))",
    .roots = {Op::SelectV2},
    .propose = selectByExtremes,
    .example = R"(graph main(c: bool[8], a: f32[8], b: f32[8]) -> (y) {
  y = SELECT_V2(c, a, b)
})",
    .guards = Guards{"it does not choose between numbers of f32 or i8"} + scaleGuards + nanGuards + infinityGuards,
};

const Rule spellClamp{
    .name = "spell-clamp",
    .law = "relu_n1_to_1(x) = min(max(x, -1), 1);  relu_0_to_1(x) = min(max(x, 0), 1)",
    .roots = {Op::ReluN1To1, Op::Relu0To1},
    .propose = clampByExtremes,
    .example = R"(graph main(x: f32[8]) -> (y) {
  y = RELU_N1_TO_1(x)
})",
    .guards = Guards{"its tensors are not all of f32, or all of bytes with one scale"} + scaleGuards + nanGuards,
};

} // namespace

Rules formulaRules() {
    Rules rules{spellPow, spellSelect, spellClamp};
    for (const FormulaRow& row : formulaRows)
        rules.push_back(formulaRule(row, true));
    return onlyWhereTheyHelp(std::move(rules));
}

Rules approximationRules() {
    Rules rules;
    for (const FormulaRow& row : formulaRows)
        rules.push_back(formulaRule(row, false));
    return onlyWhereTheyHelp(std::move(rules));
}

} // namespace gs::passes
