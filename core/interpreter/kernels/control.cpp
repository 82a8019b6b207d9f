#include "core/interpreter/call.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/ops/dialect.h"

namespace gs::kernels {
namespace {

bool isTrue(std::span<const Tensor> condition) {
    if (condition.size() != 1 || condition[0].type.element != ElementType::Bool || condition[0].count() != 1)
        fail("its condition is not one bool");
    return condition[0].as<Flag>()[0] != 0;
}

void runBody(Call& call, Key<GraphId> body) {
    call.giveAll(call.interpreter().run(call.body(body), call.tensorsFrom(variadic::first)));
}

void runOnlyGraph(Call& call) {
    const std::vector<GraphId> graphs = calledGraphs(call.node());
    const GraphId only = graphs.empty() ? GraphId() : graphs[0];
    call.giveAll(call.interpreter().run(call.body(only), call.tensorsFrom(variadic::first)));
}

void branch(Call& call) {
    const GraphId taken = call.dialect().branch(call.node(), isTrue({&call.tensor(branch::condition), 1}));
    call.giveAll(call.interpreter().run(call.body(taken), call.tensorsFrom(branch::arguments)));
}

void loop(Call& call) {
    std::vector<Tensor> values = call.tensorsFrom(variadic::first);
    while (isTrue(call.interpreter().run(call.body(attr::loopCondition), values)))
        values = call.interpreter().run(call.body(attr::loopBody), values);
    call.giveAll(std::move(values));
}

void callOnce(Call& call) {
    if (call.interpreter().isFirstRunOf(call[attr::initializer]))
        runBody(call, attr::initializer);
}

void variableHandle(Call& call) {
    const std::uint64_t handle =
        call.interpreter().resourceNamed(call[attr::container] + '\0' + call[attr::sharedName]);
    call.give(0, {{ElementType::Resource, Shape{}}, Bytes::from(std::vector{handle})});
}

std::optional<Tensor>& resourceOf(const Call& call) {
    if (call.element(resource::handle) != ElementType::Resource || call.tensor(resource::handle).count() != 1)
        call.reject(call.element(resource::handle));
    return call.interpreter().resource(call.tensor(resource::handle).as<std::uint64_t>()[0]);
}

void readVariable(Call& call) {
    if (!resourceOf(call))
        fail("it reads a variable that nothing has assigned");
    call.give(0, *resourceOf(call));
}

} // namespace

void addControl(KernelTable& table) {
    table.addForAnyElement({
        {Op::If, branch},
        {Op::While, loop},
        {Op::Iteration, runOnlyGraph},
        {Op::StablehloComposite, runOnlyGraph},
        {Op::CallOnce, callOnce},
        {Op::VarHandle, variableHandle},
        {Op::ReadVariable, readVariable},
        {Op::AssignVariable, [](Call& call) { resourceOf(call) = call.tensor(resource::value); }},
    });
}

} // namespace gs::kernels
