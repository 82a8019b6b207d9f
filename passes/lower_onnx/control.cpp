// A graph that an operator runs is copied into its place, wherever it is known how often it runs.
#include "core/ir/elements.h"
#include "core/ops/dialect.h"
#include "passes/common/frozen.h"
#include "passes/common/guards.h"
#include "passes/common/inlining.h"
#include "passes/lower_onnx/lowering.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace onnx {
namespace {

constexpr const char* misfit = "its operands and results do not fit the inputs and outputs of its graphs";

Values inlineGraph(Emitter& emit, GraphId graph, const Values& arguments, std::size_t resultCount) {
    const Model& model = emit.builder.model();
    if (!graph || model[graph].inputs.size() != arguments.size() || model[graph].outputs.size() != resultCount ||
        std::ranges::count(arguments, ValueRef()) > 0)
        decline("{}", misfit);
    orDecline(emit.builder.affords(static_cast<double>(model.nodesOf(graph).size())));
    return copyGraph(graph, arguments, emit.builder);
}

Values inlineFunction(Emitter& emit) {
    return inlineGraph(emit, emit[attr::body], emit.node.operands(), emit.node->results.size());
}

std::optional<bool> truthOf(ValueRef condition) {
    const bool isFlag =
        condition.isConstant() && condition.element() == ElementType::Bool && sizeOf(condition.shape()) == 1;
    return isFlag ? std::optional(condition->data->data()[0] != 0) : std::nullopt;
}

/// Constants are copied into the graph, where the lowerings can see them.
GraphId copyBranch(Emitter& emit, GraphId branch, const Values& arguments) {
    Builder& builder = emit.builder;
    return builder.addGraph(builder.scopeName(builder.model()[branch].name), [&] {
        Values own;
        for (const ValueRef argument : arguments)
            own.push_back(argument.isConstant() ? builder.constant(argument->name, *argument)
                                                : builder.addInput(argument->name, {.type = argument->type}));
        for (const ValueRef result : inlineGraph(emit, branch, own, emit.node->results.size())) {
            const Value declared{.type = result->type};
            builder.addOutput(builder.addMany({Op::OnnxIdentity, {result}}, {"passed"}, {&declared, 1})[0],
                              builder.scopeName("result"));
        }
    });
}

Values lowerBranching(Emitter& emit) {
    const ValueRef condition = emit[branch::condition];
    Values arguments = emit.node.operands();
    arguments.erase(arguments.begin());
    const auto branchFor = [&](bool holds) { return dialectOf(*emit.node).branch(*emit.node, holds); };
    if (const std::optional<bool> holds = truthOf(condition))
        return inlineGraph(emit, branchFor(*holds), arguments, emit.node->results.size());

    std::vector<Value> declared;
    for (const ValueRef result : emit.node.results()) {
        if (!result->type.shape || !holdsNumbers(result.element()))
            declineUnlessFixed("which branch it takes");
        declared.push_back({.type = result->type});
    }
    if (!branchFor(true) || !branchFor(false) || std::ranges::count(arguments, ValueRef()) > 0)
        decline("{}", misfit);
    Values operands{condition};
    std::ranges::remove_copy_if(arguments, std::back_inserter(operands), &ValueRef::isConstant);
    const Draft draft = Draft(Op::If, operands)
                            .set(attr::thenBranch, copyBranch(emit, branchFor(true), arguments))
                            .set(attr::elseBranch, copyBranch(emit, branchFor(false), arguments));
    return emit.builder.addMany(draft, std::vector<std::string>(declared.size(), "chosen"), declared);
}

/// Such a body passes its condition on, or gives a constant true.
bool neverEndsEarly(const Model& model, const Graph& body) {
    ValueId condition = body.outputs[0];
    while (model.producer(condition) && model[model.producer(condition)].op == Op::OnnxIdentity)
        condition = model[model.producer(condition)].operands.at(unary::input);
    return condition == body.inputs[slot::goesOn] ||
           (condition && model[condition].data && model[condition].data->view() == "\1");
}

Dim tripsOf(Emitter& emit, const Graph& body) {
    const ValueRef trips = emit[slot::trips];
    const bool isCounted = trips.isConstant() && trips.element() == ElementType::Int64 && sizeOf(trips.shape()) == 1;
    const bool starts = !emit[slot::goesOn] || truthOf(emit[slot::goesOn]) == true;
    if (!isCounted || !starts || !neverEndsEarly(emit.builder.model(), body) || trips->data->load<std::int64_t>(0) < 1)
        declineUnlessFixed("its number of trips");
    return trips->data->load<std::int64_t>(0);
}

Values unrollLoop(Emitter& emit) {
    const Model& model = emit.builder.model();
    const GraphId body = emit[attr::body];
    const std::size_t resultCount = emit.node->results.size();
    Values arguments = emit.node.operands();
    const std::size_t own = arguments.size() - outerValueCountOf(*emit.node);
    if (!body || own < slot::carried || own - slot::carried > resultCount ||
        model[body].inputs.size() != arguments.size() || model[body].outputs.empty())
        decline("{}", misfit);
    if (std::ranges::any_of(emit.node.results(),
                            [](ValueRef result) { return result.element() == ElementType::Variant; }))
        decline("it carries a sequence of tensors, which TFLite does not have");
    const Dim trips = tripsOf(emit, model[body]);
    orDecline(emit.builder.affords(static_cast<double>(trips) *
                                   static_cast<double>(model.nodesOf(body).size() + resultCount + 1)));

    const std::size_t carried = own - slot::carried;
    std::vector<Values> rows(resultCount - carried);
    arguments[slot::goesOn] = emit.number(1, ElementType::Bool);
    for (Dim trip = 0; trip < trips; ++trip) {
        arguments[slot::trips] = emit.number(static_cast<double>(trip), ElementType::Int64);
        const Values results = inlineGraph(emit, body, arguments, 1 + resultCount);
        std::copy_n(results.begin() + 1, carried, arguments.begin() + slot::carried);
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const Value row{.type = {results[1 + carried + index].element()}};
            rows[index].push_back(emit.builder.addMany(
                Draft(Op::OnnxUnsqueeze, {results[1 + carried + index], emit.builder.integers({0})}), {"row"},
                {&row, 1})[0]);
        }
    }
    Values results(arguments.begin() + slot::carried, arguments.begin() + static_cast<std::ptrdiff_t>(own));
    for (const Values& all : rows) {
        const Value declared{.type = {all[0].element()}};
        results.push_back(
            emit.builder.addMany(Draft(Op::OnnxConcat, all).set(attr::axis.name, Dim{0}), {"rows"}, {&declared, 1})[0]);
    }
    return results;
}

template <Values (*lowering)(Emitter&)>
Outcome lowerControl(NodeRef node, Builder& builder) {
    return lowerBy(lowering, {}, node, builder);
}

} // namespace
} // namespace onnx

Rules onnxControlRules() {
    const Guards common = Guards{onnx::graphGuard, onnx::misfit} + budgetGuards;
    return {
        {.name = "inline-onnx-function",
         .law = "f(x) = the operators of f",
         .roots = {Op::OnnxCall},
         .propose = onnx::lowerControl<onnx::inlineFunction>,
         .example = R"(graph main(x: f32[4]) -> (y) {
  y: f32[4] = onnx.Call "local.Swish"(x) body=@swish
}
graph swish(a: f32[4]) -> (b) {
  gate = onnx.Sigmoid(a)
  b = onnx.Mul(a, gate)
})",
         .guards = common},
        {.name = "lower-onnx-if",
         .law = "onnx.If = the branch that a constant condition takes, or else IF",
         .roots = {Op::OnnxIf},
         .propose = onnx::lowerControl<onnx::lowerBranching>,
         .example = R"(graph main(x: f32[4]) -> (y) {
  yes = const bool[] [true]
  y: f32[4] = onnx.If(yes, x) then_branch=@one else_branch=@other
}
graph one(a: f32[4]) -> (b) {
  b = onnx.Tanh(a)
}
graph other(c: f32[4]) -> (d) {
  d = onnx.Neg(c)
})",
         .guards = common + Guards{onnx::fixedGuard}},
        {.name = "unroll-onnx-loop",
         .law = "onnx.Loop = a copy of its body for each trip",
         .roots = {Op::OnnxLoop},
         .propose = onnx::lowerControl<onnx::unrollLoop>,
         .example = R"(graph main(x: f32[4]) -> (y, all) {
  trips = const i64[] [3]
  y: f32[4], all: f32[3,4] = onnx.Loop(trips, _, x) body=@step
}
graph step(trip: i64[], more: bool[], a: f32[4]) -> (more, b, b) {
  b = onnx.Tanh(a)
})",
         .guards = common + Guards{onnx::fixedGuard, "it carries a sequence of tensors, which TFLite does not have"}},
    };
}

} // namespace gs::passes
