#include "core/ir/assembly.h"

#include "core/base/limits.h"
#include "core/base/words.h"

#include <algorithm>

namespace gs {
namespace {

/// A string tensor stores a count, then count + 1 rising offsets, then the characters.
bool holdsStrings(const Bytes& data, std::int64_t count) {
    constexpr std::size_t word = sizeof(std::int32_t);
    const auto words = static_cast<std::size_t>(count) + 2;
    if (!data.holds(0, words * word) || data.load<std::int32_t>(0) < count)
        return count == 0;
    std::size_t previous = 0;
    for (std::size_t index = 1; index < words; ++index) {
        const std::size_t offset = data.load<std::uint32_t>(index * word);
        if (offset < previous || offset > data.size())
            return false;
        previous = offset;
    }
    return true;
}

void checkDataFlow(const Assembly& parts) {
    constexpr std::size_t never = std::numeric_limits<std::size_t>::max();
    std::vector<std::size_t> writtenAt(parts.values.size(), never);
    std::vector<bool> isInput(parts.values.size());
    const auto name = [&](ValueId id) { return inQuotes(parts.values[id.index()].name); };
    for (const Graph& graph : parts.graphs)
        for (const ValueId input : graph.inputs)
            isInput[input.index()] = true;
    for (std::size_t position = 0; position < parts.nodes.size(); ++position) {
        for (const ValueId result : parts.nodes[position].results) {
            if (isInput[result.index()])
                fail("tensor {} is an input of its graph, but an operator writes to it", name(result));
            if (writtenAt[result.index()] != never)
                fail("tensor {} is written more than once", name(result));
            writtenAt[result.index()] = position;
        }
    }
    for (std::size_t position = 0; position < parts.nodes.size(); ++position)
        for (const ValueId operand : parts.nodes[position].operands)
            if (operand && writtenAt[operand.index()] != never && writtenAt[operand.index()] >= position)
                fail("tensor {} is read before it is written: the operators form a cycle, or are out of order",
                     name(operand));
}

class CallChecker {
public:
    explicit CallChecker(const Model& model) : _model(model), _states(model.nextGraphId().index()) {
        for (const GraphId graph : model.graphs())
            for (const NodeId node : model.nodesOf(graph))
                for (const GraphId called : calledGraphs(model[node]))
                    _states[graph.index()].calls.push_back(called);
    }

    /// The length of the longest chain of calls that starts at the graph.
    std::size_t height(GraphId graph, std::size_t depth) {
        State& state = _states[graph.index()];
        if (state.isOpen)
            fail("subgraph {} {} calls itself, in a cycle", graph.index(), inQuotes(_model[graph].name));
        if (state.height == 0 && depth < limits::nesting) {
            state.isOpen = true;
            state.height = 1;
            for (const GraphId called : state.calls)
                state.height = std::max(state.height, height(called, depth + 1) + 1);
            state.isOpen = false;
        }
        if (state.height == 0 || state.height > limits::nesting)
            fail("subgraphs call each other more than {} deep, which is the limit", limits::nesting);
        return state.height;
    }

private:
    struct State {
        std::vector<GraphId> calls;
        std::size_t height = 0;
        bool isOpen = false;
    };
    const Model& _model;
    std::vector<State> _states;
};

template <class T>
std::vector<Change<T>> makeAdditions(std::vector<T> entities) {
    std::vector<Change<T>> changes;
    changes.reserve(entities.size());
    for (T& entity : entities)
        changes.push_back({Id<T>(changes.size()), nullptr, share(std::move(entity))});
    return changes;
}

} // namespace

Result<void> checkValue(const Value& value) {
    if (!value.type.shape) {
        if (value.data)
            return error("constant {} has no shape", inQuotes(value.name));
        return {};
    }
    Shape known = *value.type.shape;
    if (known.size() > limits::rank)
        return error("tensor {} has rank {}; the limit is {}", inQuotes(value.name), known.size(), limits::rank);
    std::ranges::replace(known, dynamicDim, 1);
    const auto count = elementCount(known);
    if (!count || std::ranges::any_of(known, [](Dim dim) { return dim > std::numeric_limits<std::int32_t>::max(); }))
        return error("tensor {} has the impossible shape {}", inQuotes(value.name), toString(*value.type.shape));
    if (!value.isPlainConstant())
        return {};
    if (!isStatic(*value.type.shape))
        return error("constant {} has a dynamic shape", inQuotes(value.name));
    if (const auto needed = value.type.byteSize(); needed && value.data->size() < *needed)
        return error("tensor {} is {}, which needs {}, but its buffer holds {}", inQuotes(value.name),
                     toString(value.type), formatCount(*needed, "byte"), value.data->size());
    if (value.type.element == ElementType::String && !holdsStrings(*value.data, *count))
        return error("the buffer of tensor {} does not hold {}", inQuotes(value.name),
                     formatCount(static_cast<std::size_t>(*count), "string"));
    return {};
}

Result<void> checkCalls(const Model& model) {
    return capture([&] {
        CallChecker calls(model);
        for (const GraphId graph : model.graphs())
            calls.height(graph, 0);
    });
}

Result<Model> assemble(Assembly parts) {
    return capture([&] {
        if (parts.graphs.empty())
            fail("the model has no graph");
        if (parts.nodes.size() > limits::operators || parts.values.size() > limits::tensors)
            fail("the model is past the limit of {} operators and {} tensors", limits::operators, limits::tensors);
        for (const Value& value : parts.values)
            orFail(checkValue(value));
        checkDataFlow(parts);

        Model model;
        model.apply({makeAdditions(std::move(parts.nodes)), makeAdditions(std::move(parts.values)),
                     makeAdditions(std::move(parts.graphs)),
                     Change<Manifest>{{}, share(Manifest{}), share(std::move(parts.manifest))}});
        orFail(checkCalls(model));
        return model;
    });
}

} // namespace gs
