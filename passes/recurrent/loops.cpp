// While   becomes   one Iteration per trip, with its counters as constants;   each becomes a copy of the body.

#include "core/base/words.h"
#include "core/ops/inference.h"
#include "core/ops/schedule.h"
#include "passes/recurrent/counters.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// "mul_1" of "while/gru_cell/mul_1;while/gru_cell/add".
std::string leafName(std::string_view name) {
    const std::string_view first = name.substr(0, name.find(';'));
    return std::string(first.substr(first.rfind('/') + 1, 64));
}

/// That the graph fits the node that runs it.
OrMiss<void> takesOperandsOf(NodeRef caller, const Model& model, GraphId graph, std::size_t resultCount) {
    const auto operands = caller.operands();
    const auto fits = [&](ValueRef operand, ValueId input) {
        return operand && operand.element() == model[input].type.element;
    };
    if (!graph || !std::ranges::equal(operands, model[graph].inputs, fits) ||
        model[graph].outputs.size() != resultCount)
        return miss(caller, "its operands and results do not fit the inputs and outputs of its graphs");
    return {};
}

/// That a copy of the graph's operators does what running the graph does.
OrMiss<void> isCopyable(NodeRef caller, const Model& model, GraphId graph) {
    for (const NodeId id : model.nodesOf(graph)) {
        const Node& node = model[id];
        if (!calledGraphs(node).empty())
            return miss(caller, "its body has its own {}, whose graphs the copies would have to share", titleOf(node));
        if (info(node.op).effect != Effect::Pure || touchesState(model, node) || !node.intermediates.empty())
            return miss(caller, "its body has the {} {}, which may keep state", titleOf(node),
                        inQuotes(nameOf(model, node)));
        if (const auto problem = diagnose(model, node))
            return miss(caller, "the {} in its body is malformed: {}", titleOf(node), *problem);
    }
    for (const ValueId id : model.valuesOf(graph)) {
        const bool isInput = std::ranges::count(model[graph].inputs, id) == 1;
        const bool hasSource = isInput || model[id].data || model.producer(id);
        if ((!hasSource && model.needs(id) > 0) || model[id].isVariable || model[id].quantization.more.has("details"))
            return miss(caller, "tensor {} of its body cannot be copied", inQuotes(model[id].name));
    }
    return {};
}

/// A While copies bytes from one tensor to the next, whatever their scales. Unrolled, they are one tensor with one
/// scale.
OrMiss<void> keepsScales(NodeRef loop, const Model& model) {
    const Graph& body = model[loop[attr::loopBody]];
    const std::vector<ValueRef> operands = loop.operands();
    for (std::size_t index = 0; index < operands.size(); ++index) {
        const Value& first = *operands[index];
        for (const ValueId later : {body.inputs[index], body.outputs[index], loop.result(index).id()})
            if (first.type.element != ElementType::Float32 &&
                !first.quantization.sameMeaning(model[later].quantization))
                return miss(loop, "it passes {} on under another scale", inQuotes(first.name));
    }
    return {};
}

Outcome unrollLoop(NodeRef loop, Builder& builder) {
    const Model& model = builder.model();
    std::vector<ValueRef> values = loop.operands();
    if (loop.results().size() != values.size())
        return miss(loop, "it has {} and {}", formatCount(values.size(), "operand"),
                    formatCount(loop.results().size(), "result"));
    for (const auto& [graph, results] :
         {std::pair{loop[attr::loopBody], values.size()}, {loop[attr::loopCondition], 1}}) {
        GS_CHECK(takesOperandsOf(loop, model, graph, results));
        GS_CHECK(isCopyable(loop, model, graph));
    }
    GS_CHECK(keepsScales(loop, model));
    GS_TRY(history, traceCounters(loop, builder));

    builder.labelRole(loop, "loop");
    const Graph& body = model[loop[attr::loopBody]];
    std::vector<Value> declared;
    for (const ValueId output : body.outputs)
        declared.push_back(model[output]);
    for (std::size_t trip = 1; trip < history.size(); ++trip) {
        std::vector<std::string> names;
        for (std::size_t index = 0; index < values.size(); ++index)
            names.push_back(fmt::format("t{}/{}", trip - 1, index));
        const auto results =
            builder.addMany(Draft(Op::Iteration, values).set(attr::body, loop[attr::loopBody]), names, declared);
        for (std::size_t index = 0; index < values.size(); ++index)
            if (body.outputs[index] != body.inputs[index])
                values[index] = history[trip][index] ? builder.constant(builder.scopeName(names[index] + "/counter"),
                                                                        *history[trip][index])
                                                     : results[index];
    }
    builder.assign(loop.results(), values);
    return builder.finishWithoutRoot();
}

/// The result has the values of the body that follow from those of its operands that are counters.
Feed computeFromCounters(const Model& model, GraphId body, const std::vector<ValueRef>& operands) {
    std::vector<bool> isCounter;
    std::vector<std::optional<Tensor>> counters;
    for (const ValueRef operand : operands) {
        isCounter.push_back(CounterSlice::isCounterConstant(*operand));
        counters.push_back(isCounter.back() ? std::optional(tensorOf(*operand)) : std::nullopt);
    }
    return CounterSlice(model, body, isCounter).run(counters);
}

Outcome copyBody(NodeRef iteration, Builder& builder) {
    const Model& model = builder.model();
    const GraphId body = iteration[attr::body];
    GS_CHECK(takesOperandsOf(iteration, model, body, iteration.results().size()));
    GS_CHECK(isCopyable(iteration, model, body));

    builder.labelRole(iteration, "one trip");
    const std::vector<ValueRef> operands = iteration.operands();
    // What follows from the counters is computed here, so that the copies have constant indices and static shapes.
    const Feed computed = computeFromCounters(model, body, operands);
    std::map<ValueId, ValueRef> copies;
    for (std::size_t index = 0; index < operands.size(); ++index)
        copies[model[body].inputs[index]] = operands[index];
    const auto copiesOf = [&](const std::vector<ValueId>& originals) {
        std::vector<ValueRef> values;
        for (const ValueId id : originals) {
            if (id && !copies.contains(id))
                copies[id] = computed.contains(id)
                                 ? builder.constant(builder.scopeName(leafName(model[id].name)), computed.at(id))
                                 : builder.constant(model[id].name, model[id]);
            values.push_back(id ? copies[id] : ValueRef());
        }
        return values;
    };
    for (const NodeId id : schedule(model, body)) {
        const Node& node = model[id];
        if (!node.results.empty() && computed.contains(node.results[0]))
            continue;
        std::vector<std::string> names;
        std::vector<Value> declared;
        for (const ValueId result : node.results) {
            names.push_back(leafName(model[result].name));
            declared.push_back(model[result]);
        }
        const auto results = builder.addMany(Draft(node, copiesOf(node.operands)), names, declared);
        for (std::size_t index = 0; index < results.size(); ++index)
            copies[node.results[index]] = results[index];
    }
    builder.assign(iteration.results(), copiesOf(model[body].outputs));
    return builder.finishWithoutRoot();
}

const Guards copyableGuards = {
    "its body has its own {If}, whose graphs the copies would have to share",
    "its body has the {Noise} {\"w\"}, which may keep state",
    "the {Add} in its body is malformed: {its operand rhs is missing}",
    "tensor {\"unwritten\"} of its body cannot be copied",
};

const Rule loopIntoIterations{
    .name = "loop-into-iterations",
    .law = "while(cond, body, x) = body(…body(body(x))), as often as the counters say",
    .roots = {Op::While},
    .propose = unrollLoop,
    .example = R"(graph main(x: f32[2]) -> (y) {
  zero = const i32[] [0]
  n: i32[], y: f32[2] = WHILE(zero, x) cond_subgraph_index=@cond body_subgraph_index=@body
}
graph cond(i: i32[], v: f32[2]) -> (goes_on) {
  two = const i32[] [2]
  goes_on = LESS(i, two)
}
graph body(i: i32[], v: f32[2]) -> (next, w) {
  one = const i32[] [1]
  next = ADD(i, one)
  w = TANH(v)
})",
    .guards = Guards{"it has {2 operands} and {1 result}",
                     "its operands and results do not fit the inputs and outputs of its graphs",
                     "its trip count is unknown: the condition depends on more than constants and counters",
                     "its condition is not one bool", "it passes {\"x\"} on under another scale",
                     "it runs more than {50000} times, which is all that the budget has room for"} +
              copyableGuards,
};

const Rule inlineIteration{
    .name = "inline-iteration",
    .law = "iteration(body, x) = body(x)",
    .roots = {Op::Iteration},
    .propose = copyBody,
    .example = R"(graph main(x: f32[3,2]) -> (y) {
  step = const i32[] [1]
  y: f32[2] = ITERATION(step, x) body=@body
}
graph body(i: i32[], v: f32[3,2]) -> (w) {
  next = ADD(i, i)
  row = GATHER(v, next)
  w = TANH(row)
})",
    .guards = Guards{"its operands and results do not fit the inputs and outputs of its graphs"} + copyableGuards,
};

} // namespace

Rules loopRules() {
    return {loopIntoIterations, inlineIteration};
}

} // namespace gs::passes
