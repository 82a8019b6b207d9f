#include "core/interpreter/call.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/ops/onnx/attributes.h"

namespace gs::kernels::onnx {

using namespace gs::onnx;

namespace {

template <class T>
T onlyElementOf(const Tensor& tensor, std::string_view what) {
    if (tensor.type.element != elementOf<T> || tensor.count() != 1)
        fail("its {} is not one {}", what, info(elementOf<T>).name);
    return tensor.as<T>()[0];
}

template <class T>
Tensor scalarOf(T number) {
    return {{elementOf<T>, Shape{}}, Bytes::from(std::vector{number})};
}

/// The body takes the trip's number, the condition and the carried values. It gives the next condition, the next
/// carried values, and one more row for each of the other results.
void repeatBody(Call& call) {
    const std::vector<Tensor> given = call.tensorsFrom(slot::carried);
    const std::size_t carried = given.size() - std::min(outerValueCountOf(call.node()), given.size());
    const std::int64_t trips = call.has(slot::trips)
                                   ? onlyElementOf<std::int64_t>(call.tensor(slot::trips), "count of trips")
                                   : std::numeric_limits<std::int64_t>::max();
    const bool heedsCondition = call.has(slot::goesOn);
    std::vector<Tensor> arguments{{}, heedsCondition ? call.tensor(slot::goesOn) : scalarOf<Flag>(1)};
    arguments.insert(arguments.end(), given.begin(), given.end());
    atLeast(static_cast<Dim>(carried), static_cast<Dim>(call.resultCount()), "the number of its results");

    std::vector<std::vector<Tensor>> rows(call.resultCount() - carried);
    for (std::int64_t trip = 0; trip < trips; ++trip) {
        const bool goesOn = onlyElementOf<Flag>(arguments[slot::goesOn], "condition") != 0;
        if (!goesOn && !heedsCondition)
            failUnsupported("runtimes differ on whether its body can end a Loop that has no condition");
        if (!goesOn)
            break;
        arguments[slot::trips] = scalarOf(trip);
        const std::vector<Tensor> results = call.interpreter().run(call.body(attr::body), arguments);
        unifyDims(std::ssize(results) - 1, static_cast<Dim>(call.resultCount()), "the number of its results");
        std::copy_n(results.begin(), 1 + carried, arguments.begin() + slot::goesOn);
        for (std::size_t index = 0; index < rows.size(); ++index) {
            Tensor& row = rows[index].emplace_back(results.at(1 + carried + index));
            row.type.shape->insert(row.type.shape->begin(), 1);
        }
    }

    for (std::size_t index = 0; index < carried; ++index)
        call.give(index, arguments[slot::carried + index]);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        if (rows[index].empty())
            failUnsupported("Graphstep cannot tell the shape of what a Loop gives without a trip");
        std::vector<const Tensor*> parts(rows[index].size());
        std::ranges::transform(rows[index], parts.begin(), [](const Tensor& row) { return &row; });
        call.give(carried + index, call.run(Op::Concatenation, parts));
    }
}

} // namespace

void addControlFlow(KernelTable& table) {
    table.addForAnyElement({{Op::OnnxLoop, repeatBody}});
}

} // namespace gs::kernels::onnx
