// While   becomes   one Iteration per trip, with its counters as constants;   each becomes a copy of the body.

#include "core/base/words.h"
#include "passes/common/inlining.h"
#include "passes/recurrent/counters.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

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
    // What follows from the counters is computed here, so that the copies have constant indices and static shapes.
    return replaceRootByCopy(body, computeFromCounters(model, body, iteration.operands()), builder);
}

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
    .guards = copyableGuards,
};

} // namespace

Rules loopRules() {
    return {loopIntoIterations, inlineIteration};
}

} // namespace gs::passes
