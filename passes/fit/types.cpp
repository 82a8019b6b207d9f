// An operator that a target lacks in its type gets another type, or becomes a table of its results.

#include "core/interpreter/interpreter.h"
#include "core/interpreter/kernels/kernels.h"
#include "passes/common/conversions.h"
#include "passes/fit/fitting.h"
#include "passes/quantize/forms.h"
#include "passes/quantize/layers.h"

#include <algorithm>
#include <numeric>

namespace gs::passes {
namespace {

/// The result is empty unless the value has real numbers in u8.
std::optional<Storage> signedStorageOf(ValueRef value) {
    const std::optional<Storage> storage = value ? Storage::of(*value) : std::nullopt;
    if (!storage || storage->element != ElementType::UInt8)
        return std::nullopt;
    return storage->shiftedTo(ElementType::Int8);
}

/// An earlier step has left the same numbers in i8 before a conversion.
ValueRef inSignedBytes(ValueRef value, const Storage& storage, Builder& builder) {
    if (value.isConstant())
        return builder.reviseConstant(value, storage.store(value.shape(), *realNumbersOf(builder.model(), value.id())));
    const NodeRef source = value.producer();
    const bool isConverted = isConversion(builder.model(), source.id()) && Storage::of(*source.input()) == storage;
    return isConverted ? source.input() : converted(value, storage, builder);
}

OrMiss<Draft> draftInSignedBytes(NodeRef node, Builder& builder) {
    const std::optional<Storage> result = signedStorageOf(node.result());
    const std::optional<Storage> input = signedStorageOf(node.input());
    if (const IntegerForm* form = integerFormOf(node.op()); form && form->resultScale == ResultScale::OfLayer) {
        if (!input || !result)
            return unrelated(node, "it does not compute with real numbers in u8");
        GS_TRY(layer, quantizeLayer(node, inSignedBytes(node.input(), *input, builder), {}, *result, builder));
        return layer.draft;
    }
    Draft draft(node);
    draft.retyped();
    for (const Slot slot : IdRange<Slot>{node->operands.size()}) {
        // Only in u8 does a Concatenation rescale its parts.
        if (const std::optional<Storage> own = signedStorageOf(node[slot]))
            draft.set(slot,
                      inSignedBytes(node[slot], node.is(Op::Concatenation) ? result.value_or(*own) : *own, builder));
    }
    return draft;
}

bool keepsRealNumbers(NodeRef node) {
    const auto keepsStorage = [&](ValueRef operand) {
        return !signedStorageOf(operand) || signedStorageOf(operand) == signedStorageOf(node.result());
    };
    return node.is(Op::Quantize, Op::Dequantize, Op::ArgMax, Op::ArgMin) ||
           ((node.has(Trait::MovesData) || node.is(Op::MaxPool2D, Op::Minimum, Op::Maximum)) &&
            std::ranges::all_of(node.operands(), keepsStorage));
}

Outcome computeInSignedBytes(bool wantsExact, NodeRef node, Builder& builder) {
    const Model& model = builder.model();
    const Node& stored = model[node.id()];
    std::vector<ValueId> tensors = stored.operands;
    tensors.insert(tensors.end(), stored.results.begin(), stored.results.end());
    const auto countOf = [&](ElementType element) {
        return std::ranges::count_if(tensors, [&](ValueId id) { return id && model[id].type.element == element; });
    };
    const auto isUnsigned = [&](ValueId id) { return signedStorageOf(builder.ref(id)).has_value(); };
    const std::ptrdiff_t reals = std::ranges::count_if(tensors, isUnsigned);
    const ChosenTarget& target = builder.settings().target;
    if (reals == 0 || reals < countOf(ElementType::UInt8) || countOf(ElementType::Int8) > 0 || node.is(Op::Cast) ||
        info(node.op()).effect != Effect::Pure || info(node.op()).family == Family::Recurrent ||
        (target && (target->computesIn(ElementType::UInt8) || !target->computesIn(ElementType::Int8))))
        return unrelated(node, "it does not compute with real numbers in u8");
    if (keepsRealNumbers(node) != wantsExact)
        return unrelated(node, "its kernel for i8 {} the same numbers", wantsExact ? "may not give" : "gives");

    builder.labelRole(node, "into i8");
    GS_TRY(draft, draftInSignedBytes(node, builder));
    std::vector<std::optional<Storage>> storages;
    std::ranges::transform(node.results(), std::back_inserter(storages), signedStorageOf);
    replaceRetyped(node, draft, storages, builder);
    return builder.finish();
}

Outcome lookResultsUp(NodeRef node, Builder& builder) {
    constexpr Dim entries = 256;
    const Model& model = builder.model();
    const Node& stored = model[node.id()];
    const auto isByte = [&](ValueId id) {
        return id && model[id].type.element == ElementType::Int8 && Storage::of(model[id]);
    };
    if (!node.has(Trait::Elementwise) || !hasKernel(node.op()) || stored.operands.size() != 1 ||
        stored.results.size() != 1 || !isByte(stored.operands[0]) || !isByte(stored.results[0]))
        return unrelated(node, "it is no function from one number of i8 to another");

    std::vector<std::int8_t> all(entries);
    std::iota(all.begin(), all.end(), std::numeric_limits<std::int8_t>::min());
    const Tensor arguments{{ElementType::Int8, Shape{entries}}, Bytes::from(std::move(all)), scalesOf(*node.input())};
    const Program program = Program::ofNodes(model, {node.id()}, stored.results);
    Value table = Storage::of(*node.result())->declare(Shape{entries});
    table.data = Interpreter().invoke(program, {&arguments, 1}).at(0).data;

    const Value wide{.type = {ElementType::Int32}};
    const Draft cast =
        Draft(Op::Cast, {node.input()}).set(attr::castFrom, ElementType::Int8).set(attr::castTo, ElementType::Int32);
    const ValueRef numbers = builder.addMany(cast, {"stored"}, {&wide, 1})[0];
    const ValueRef indices = builder.add({Op::Add, {numbers, builder.integer(entries / 2)}}, "index");
    return builder.replace(node, Draft(Op::Gather, {builder.constant(builder.scopeName("table"), table), indices}));
}

const Rule shiftToInt8{
    .name = "shift-to-int8",
    .law = "u8 with the zero point z = i8 with the zero point z - 128",
    .propose = std::bind_front(computeInSignedBytes, true),
    .example = R"(graph main(x: u8[2,3] quant(scale=0.02, zero_point=100)) -> (y) {
  order = const i32[2] [1, 0]
  y: u8[3,2] quant(scale=0.02, zero_point=100) = TRANSPOSE(x, order)
})",
    .guards = {"it does not compute with real numbers in u8", "its kernel for i8 may not give the same numbers"},
    .fidelity = {Fidelity::Kind::SameRealValues},
};

const Rule computeInInt8{
    .name = "compute-in-int8",
    .law = "f in u8 ≈ f in i8, with weights that are rounded anew to have no zero point",
    .propose = std::bind_front(computeInSignedBytes, false),
    .example = R"(graph main(x: u8[40,3] quant(scale=0.02, zero_point=100)) -> (y) {
  w = const u8[2,3] quant(scale=0.01, zero_point=110) [200, 80, 122, 33, 255, 115]
  y: u8[40,2] quant(scale=0.04, zero_point=120) = FULLY_CONNECTED(x, w)
})",
    .guards = Guards{"it does not compute with real numbers in u8", "its kernel for i8 gives the same numbers"} +
              integerLayerGuards + finiteGuards,
    .fidelity = lossyFit,
};

const Rule intoTable{
    .name = "function-into-table",
    .law = "f(x) = gather(f of all 256 numbers, x + 128)",
    .propose = lookResultsUp,
    .example = R"(graph main(x: i8[4,3] quant(scale=0.04, zero_point=5)) -> (y) {
  y: i8[4,3] quant(scale=0.025, zero_point=-80) = GELU(x)
})",
    .guards = {"it is no function from one number of i8 to another"},
};

} // namespace

/// What these leave for the target to refuse is i8, which the other rules take.
Rules signedByteRules() {
    return {shiftToInt8, computeInInt8};
}

Rules tableRules() {
    return onlyWhereTheyHelp({intoTable});
}

Rules floatFallbackRules() {
    Rule rule = dequantizationRules().back();
    rule.name = "refused-into-float";
    rule.fidelity = lossyFit;
    return onlyWhereTheyHelp({rule});
}

} // namespace gs::passes
