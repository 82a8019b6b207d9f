#include "core/interpreter/shape_trace.h"

#include "core/base/words.h"
#include "core/interpreter/interpreter.h"
#include "core/ir/elements.h"
#include "core/ops/infer/geometry.h"
#include "core/ops/inference.h"
#include "core/ops/schedule.h"

#include <algorithm>

namespace gs {
namespace {

/// No tensor of sizes is larger than the paddings of the highest rank.
constexpr Dim mostComputedElements = 2 * limits::rank;

bool hasStaticShape(const TensorType& type) {
    return type.shape && isStatic(*type.shape);
}

std::optional<bool> truthOf(const std::optional<Bytes>& data) {
    return data && data->size() == 1 ? std::optional(data->data()[0] != 0) : std::nullopt;
}

} // namespace

void ShapeTrace::give(ValueId value, const Shape& shape) {
    note({&value, 1}, {{{_model[value].type.element, shape}, std::nullopt}});
}

std::optional<std::string> ShapeTrace::visit(NodeId id) {
    const Result<void> traced = capture([&] { trace(id); });
    return traced ? std::nullopt : std::optional(traced.error().message);
}

void ShapeTrace::visit(GraphId graph) {
    for (const NodeId id : schedule(_model, graph))
        visit(id);
}

Operation::Operand ShapeTrace::operandOf(ValueId value) const {
    const auto found = _facts.find(value);
    if (found == _facts.end())
        return Operation::Operand::of(_model[value]);
    return {&found->second.type, found->second.data ? &*found->second.data : nullptr};
}

const Shape* ShapeTrace::shapeOf(ValueId value) const {
    const TensorType& type = *operandOf(value).type;
    return hasStaticShape(type) ? &*type.shape : nullptr;
}

std::optional<Shape> ShapeTrace::steadyShapeOf(ValueId value) const {
    const auto found = _steadyShapes.find(value);
    return found == _steadyShapes.end() ? std::nullopt : found->second;
}

Operation ShapeTrace::operationOf(const Node& node) const {
    std::vector<Operation::Operand> operands;
    operands.reserve(node.operands.size());
    for (const ValueId operand : node.operands)
        operands.push_back(operand ? operandOf(operand) : Operation::Operand());
    return {node, std::move(operands)};
}

ShapeTrace::Facts ShapeTrace::factsOf(std::span<const ValueId> values) const {
    Facts facts(values.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (!values[index])
            continue;
        const Operation::Operand known = operandOf(values[index]);
        facts[index] = {*known.type, known.data ? std::optional(*known.data) : std::nullopt};
    }
    return facts;
}

/// A tensor that has no fact keeps a static shape that it is declared with.
void ShapeTrace::note(std::span<const ValueId> values, const Facts& facts) {
    for (std::size_t index = 0; index < values.size(); ++index) {
        const TensorType& declared = _model[values[index]].type;
        Fact fact = index < facts.size() && hasStaticShape(facts[index].type) ? facts[index] : Fact{declared};
        if (fact.type.element != declared.element)
            fact = {{declared.element, fact.type.shape}};
        if (!hasStaticShape(fact.type))
            fact.type.shape.reset();
        const auto steady = _steadyShapes.try_emplace(values[index], fact.type.shape).first;
        steady->second = whatBothHave(steady->second, fact.type.shape);
        _facts[values[index]] = std::move(fact);
    }
}

void ShapeTrace::trace(NodeId id) {
    const Result<Facts> results = capture([&] { return resultsOf(id); });
    note(_model[id].results, results.value_or(Facts()));
    orFail(results);
}

ShapeTrace::Facts ShapeTrace::resultsOf(NodeId id) {
    const Node& node = _model[id];
    const std::vector<GraphId> bodies = calledGraphs(node);
    if (node.op == Op::While && bodies.size() == 2)
        return throughLoop(node);
    if (info(node.op).twin == Op::If && bodies.size() == 2 && !node.operands.empty())
        return throughBranches(node);
    if ((info(node.op).twin == Op::StablehloComposite || node.op == Op::Iteration) && bodies.size() == 1)
        return enter(bodies[0], factsOf(node.operands));

    const Types types = orFail(inferTypes(operationOf(node)));
    if (std::optional<Facts> computed = compute(id, types))
        return std::move(*computed);
    Facts facts;
    for (const TensorType& type : types)
        facts.push_back({type, std::nullopt});
    return facts;
}

std::optional<ShapeTrace::Facts> ShapeTrace::compute(NodeId id, const Types& types) const {
    const Node& node = _model[id];
    const auto isSmall = [](const TensorType& type) {
        return hasStaticShape(type) && sizeOf(*type.shape) <= mostComputedElements;
    };
    if (types.empty() || !std::ranges::all_of(types, isSmall) || info(node.op).effect != Effect::Pure)
        return std::nullopt;
    if (info(node.op).twin == Op::Shape && shapeOf(node.operands[0])) {
        std::string elements;
        for (const Dim dim : measuredSizesOf(operationOf(node)))
            appendNumber(elements, types[0].element, dim);
        return Facts{{types[0], Bytes::from(std::move(elements))}};
    }
    const auto isKnown = [&](ValueId operand) {
        return !operand || (dataOf(operand) && isSmall(*operandOf(operand).type));
    };
    if (!std::ranges::all_of(node.operands, isKnown))
        return std::nullopt;

    const Result<Facts> computed = capture([&] {
        const Program program = Program::ofNodes(_model, {id}, node.results);
        std::vector<Tensor> inputs;
        for (const Program::Register place : program.inputs()) {
            Value known = *program[place].value;
            known.type = *operandOf(program[place].id).type;
            known.data = *dataOf(program[place].id);
            inputs.push_back(tensorOf(known));
        }
        Facts facts;
        for (const Tensor& result : Interpreter().invoke(program, inputs))
            facts.push_back(
                {result.type, isStoredAsIs(result.type.element) ? std::optional(result.data) : std::nullopt});
        return facts;
    });
    return computed ? std::optional(*computed) : std::nullopt;
}

ShapeTrace::Facts ShapeTrace::enter(GraphId graph, const Facts& arguments) {
    _innerVisitsLeft -= std::ssize(_model.nodesOf(graph)) + 1;
    if (_innerVisitsLeft < 0) {
        for (const ValueId value : _model.valuesOf(graph))
            _steadyShapes[value].reset();
        return {};
    }
    note(_model[graph].inputs, arguments);
    for (const NodeId id : schedule(_model, graph))
        if (const std::optional<std::string> conflict = visit(id))
            fail("at the {} {} inside it, {}", titleOf(_model[id]), inQuotes(nameOf(_model, _model[id])), *conflict);
    return factsOf(_model[graph].outputs);
}

ShapeTrace::Facts ShapeTrace::throughBranches(const Node& node) {
    Facts arguments = factsOf(node.operands);
    const std::optional<bool> condition = truthOf(arguments.front().data);
    arguments.erase(arguments.begin());
    if (condition)
        return enter(dialectOf(node).branch(node, *condition), arguments);

    Facts results = enter(dialectOf(node).branch(node, true), arguments);
    const Facts others = enter(dialectOf(node).branch(node, false), arguments);
    results.resize(others.size());
    for (std::size_t index = 0; index < results.size(); ++index) {
        results[index].data.reset();
        if (results[index].type != others[index].type)
            results[index].type.shape.reset();
    }
    return results;
}

ShapeTrace::Facts ShapeTrace::throughLoop(const Node& node) {
    Facts carried = factsOf(node.operands);
    for (;;) {
        const Facts condition = enter(get(node, attr::loopCondition), carried);
        const std::optional<bool> goesOn = condition.size() == 1 ? truthOf(condition[0].data) : std::nullopt;
        if (!goesOn)
            break;
        if (!*goesOn)
            return carried;
        carried = enter(get(node, attr::loopBody), carried);
    }

    // The data decides how often it goes round. Only shapes that no trip changes are known.
    for (Fact& fact : carried)
        fact.data.reset();
    const Facts next = enter(get(node, attr::loopBody), carried);
    if (std::ranges::equal(carried, next, {}, &Fact::type, &Fact::type))
        return carried;
    enter(get(node, attr::loopCondition), {});
    enter(get(node, attr::loopBody), {});
    return {};
}

} // namespace gs
