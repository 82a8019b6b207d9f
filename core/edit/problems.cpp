#include "core/edit/problems.h"

#include "core/base/words.h"
#include "core/edit/editor.h"
#include "core/edit/retyping.h"
#include "core/ir/elements.h"
#include "core/ops/dialect.h"
#include "core/ops/effects.h"
#include "core/ops/inference.h"
#include "core/ops/schedule.h"

#include <algorithm>
#include <cmath>

namespace gs::edit {
namespace {

bool isQuantized(const Value& value) {
    return !value.quantization.scale.empty() && !isFloat(value.type.element);
}

bool isNarrowInteger(const Value& value) {
    const ElementType element = value.type.element;
    return element == ElementType::Int8 || element == ElementType::UInt8 || element == ElementType::Int16;
}

const Value* operandOf(const Model& model, const Node& node, std::size_t position) {
    return position < node.operands.size() ? model.find(node.operands[position]).get() : nullptr;
}

void checkScales(const Model& model, const Node& node) {
    const Value* data = operandOf(model, node, info(node.op).dataSlot());
    if (node.op == Op::Dequantize && data && isNarrowInteger(*data) && !isQuantized(*data))
        fail("its input has no scale");
    if (!data || (!isQuantized(*data) && node.op != Op::Quantize) || info(node.op).effect != Effect::Pure)
        return;
    for (const ValueId id : node.results) {
        const Value& result = model[id];
        if (!isNarrowInteger(result) || node.op == Op::Cast)
            continue;
        if (!isQuantized(result))
            fail("its result has no scale");
        if (const auto fixed = fixedScaleOf(node.op, result.type.element);
            fixed && !fixed->sameMeaning(result.quantization))
            fail("its result must have the scale {} and the zero point {}", fixed->scale[0], fixed->zeroPoint[0]);
        for (const ValueId operand : info(node.op).keepsScale() ? node.operands : std::vector<ValueId>())
            if (operand && model[operand].type.element == result.type.element &&
                !model[operand].quantization.sameMeaning(result.quantization))
                fail("it passes stored numbers on, so {} and its result need the same scale and zero point",
                     inQuotes(model[operand].name));
    }
}

void checkLayer(const Model& model, const Node& node) {
    const Value* input = operandOf(model, node, info(node.op).dataSlot());
    const Value* weights = operandOf(model, node, 1);
    const Value* bias = operandOf(model, node, node.op == Op::TransposeConv ? 3 : 2);
    if (!bias && (node.op == Op::Conv2D || node.op == Op::DepthwiseConv2D))
        fail("runtimes need it to have a bias");
    if (isFloat(input->type.element)
            ? bias && !isFloat(bias->type.element)
            : !isQuantized(*input) || !isQuantized(*weights) || (bias && isFloat(bias->type.element)))
        fail("its input is {}, which does not go with its weights and bias", info(input->type.element).name);
    if (!bias || !isQuantized(*input) || !isQuantized(*bias))
        return;
    const double needed = double{input->quantization.scale[0]} * weights->quantization.scale[0];
    if (std::abs(bias->quantization.scale[0] - needed) > 0.02 * needed)
        fail("its bias has the scale {:.4g}, but its input's times its weights' is {:.4g}", bias->quantization.scale[0],
             needed);
}

/// TFLite resizes all that follows from an input, but no variable.
void checkStates(const Model& model, const Node& node) {
    for (const ValueId operand : node.operands)
        if (operand && model[operand].isVariable && !isStatic(model[operand].type.shape.value_or(Shape())))
            fail("its state cannot grow with an open batch. Give the batch a size, or unroll the layer and reset its "
                 "state");
}

void checkPassed(const Model& model, std::span<const ValueId> passed, std::span<const ValueId> ports) {
    if (passed.size() != ports.size())
        fail("it passes {} where its graph has {}", formatCount(passed.size(), "tensor"), ports.size());
    for (std::size_t index = 0; index < passed.size(); ++index)
        if (passed[index] && !compatible(model[passed[index]].type, model[ports[index]].type))
            fail("its graph has {} as {}, which does not go with {}", inQuotes(model[ports[index]].name),
                 toString(model[ports[index]].type), toString(model[passed[index]].type));
}

void checkBodies(const Model& model, const Node& node) {
    const std::vector<Parameter>& parameters = info(node.op).operands;
    for (std::size_t index = 0; index < node.operands.size(); ++index)
        if (!node.operands[index] &&
            parameters[std::min(index, parameters.size() - 1)].arity != Parameter::Arity::Optional)
            fail("it passes nothing as its {}", parameterName(parameters, index));
    for (const auto& [graph, arguments, results] : dialectOf(node).invocations(node, model)) {
        checkPassed(model, arguments, model[graph].inputs);
        if (info(node.op).twin != Op::If || !dialectOf(node).branchesMayDiffer())
            checkPassed(model, results, model[graph].outputs);
    }
}

} // namespace

std::optional<std::string> problemOf(const Model& model, NodeId id) {
    const Node& node = model[id];
    if (auto conflict = diagnose(model, node))
        return conflict;
    const Result<void> checked = capture([&] {
        checkScales(model, node);
        checkStates(model, node);
        if (node.op == Op::Conv2D || node.op == Op::DepthwiseConv2D || node.op == Op::FullyConnected ||
            node.op == Op::TransposeConv)
            checkLayer(model, node);
        if (info(node.op).effect == Effect::OfBodies)
            checkBodies(model, node);
    });
    return checked ? std::nullopt : std::optional(checked.error().message);
}

std::vector<Problem> problemsIn(const Model& model, const Model& original) {
    // A file's own quirk stays one when a tensor in it is renamed.
    const auto wasThere = [&](NodeId id) {
        return original.find(id) && problemOf(original, id) &&
               (!isAffected(original, model, id) || problemOf(original, id) == problemOf(model, id));
    };
    std::vector<Problem> problems;
    for (const GraphId graph : model.graphs())
        for (const NodeId id : model.nodesOf(graph))
            if (auto reason = problemOf(model, id); reason && !wasThere(id))
                problems.push_back({id, std::move(*reason)});
    return problems;
}

std::vector<NodeId> findNewlyUnused(const Model& model, const Model& original) {
    const auto unusedIn = [](const Model& one) {
        const Overlay view(one);
        Effects effects(view);
        std::set<NodeId> unused;
        for (const GraphId graph : one.graphs()) {
            const std::vector<NodeId> order = schedule(one, graph);
            for (auto id = order.rbegin(); id != order.rend(); ++id) {
                const auto isNeeded = [&](ValueId result) {
                    return one.needs(result) > std::ssize(one.uses(result)) ||
                           std::ranges::any_of(one.uses(result),
                                               [&](const Use& use) { return !unused.contains(use.node); });
                };
                if (std::ranges::none_of(one[*id].results, isNeeded) && !effects.in(one[*id]))
                    unused.insert(*id);
            }
        }
        return unused;
    };
    const std::set<NodeId> unused = unusedIn(model);
    std::vector<NodeId> newly;
    if (!unused.empty())
        std::ranges::set_difference(unused, unusedIn(original), std::back_inserter(newly));
    return newly;
}

Result<void> expectNoProblems(const Model& model, const Model& original) {
    constexpr std::size_t mostNamed = 5;
    const std::vector<Problem> problems = problemsIn(model, original);
    std::string list;
    for (const Problem& problem : std::span(problems).first(std::min(problems.size(), mostNamed)))
        list += fmt::format("\n  at {}, {}", mention(model, problem.node), problem.reason);
    return problems.empty() ? Result<void>()
                            : error("the edits leave {}:{}", formatCount(problems.size(), "problem"), list);
}

} // namespace gs::edit
