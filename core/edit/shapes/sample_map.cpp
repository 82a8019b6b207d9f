#include "core/edit/shapes/sample_map.h"

#include "core/base/words.h"
#include "core/edit/shapes/reshaping.h"
#include "core/interpreter/shape_trace.h"
#include "core/ops/axes.h"
#include "core/ops/cone.h"
#include "core/ops/infer/geometry.h"
#include "core/ops/inference.h"
#include "core/ops/schedule.h"

#include <algorithm>

namespace gs::edit {
namespace {

/// At a batch of 1, a Reshape may be read in several ways: the batch of [1,4] may be either axis of [1,1,4]. A Reshape
/// that is not listed here is read in the first way.
using Readings = std::map<NodeId, std::size_t>;

/// An Attempt is how far the samples could be followed with some readings.
struct Attempt {
    SampleMap map;
    std::optional<Mixing> mixing;
    /// These are the Reshapes with more than one reading, in the order that they were met, and how many they have.
    std::vector<std::pair<NodeId, std::size_t>> forks;
};

[[noreturn]] void failAsMixing() {
    fail("it would mix the samples");
}

/// The SampleMapper marks tensors from the inputs on. Loops and state lead back, so it goes on until nothing is new.
class SampleMapper {
public:
    SampleMapper(const Model& model, GraphId entry, std::vector<ValueId> inputs)
        : _model(model), _entry(entry), _inputs(std::move(inputs)), _graphs{entry} {
        for (std::size_t index = 0; index < _graphs.size(); ++index)
            for (const NodeId id : model.nodesOf(_graphs[index]))
                for (const GraphId body : calledGraphs(model[id]))
                    if (std::ranges::count(_graphs, body) == 0)
                        _graphs.push_back(body);
        findTypes();
    }

    Attempt attempt(const Readings& readings) {
        _readings = readings;
        _map = {.batch = _model[_inputs.front()].type.shape->front()};
        _resources.clear();
        _results.clear();
        _forks.clear();
        _isTime = false;
        const Result<void> mapped = capture([&] {
            for (const ValueId input : _inputs)
                mark(input, {});
            while (std::exchange(_hasNews, false))
                visitAll();
            expectWholeOutputs();
        });
        if (!mapped)
            return {std::move(_map), Mixing{_visited, mapped.error().message, _isTime}, _forks};
        _map.types = _types;
        return {std::move(_map)};
    }

private:
    void findTypes() {
        ShapeTrace trace(_model);
        trace.visit(_entry);
        for (const GraphId graph : _graphs)
            for (const ValueId id : _model.valuesOf(graph))
                _types[id] = {_model[id].type.element, mostPrecise(_model[id].type.shape, trace.steadyShapeOf(id))};
    }

    const Shape& shapeOf(ValueId id) const {
        if (!_types.at(id).shape)
            fail("the shape of {} is not known, so it may mix the samples", inQuotes(_model[id].name));
        return *_types.at(id).shape;
    }

    std::optional<SampleAxis> axisOf(ValueId id) const {
        const auto found = _map.axes.find(id);
        return found == _map.axes.end() ? std::nullopt : std::optional(found->second);
    }

    void mark(ValueId id, SampleAxis place) {
        if (place.axis >= shapeOf(id).size() || axisOf(id).value_or(place) != place)
            failAsMixing();
        _hasNews |= _map.axes.emplace(id, place).second;
    }

    Operation operationOf(const Node& node) const {
        std::vector<Operation::Operand> operands(node.operands.size());
        for (std::size_t index = 0; index < operands.size(); ++index)
            if (const ValueId id = node.operands[index])
                operands[index] = {&_types.at(id), Operation::Operand::of(_model[id]).data};
        return {node, std::move(operands)};
    }

    void visitAll() {
        _map.repeated.clear();
        _map.realigned.clear();
        for (const GraphId graph : _graphs) {
            for (const NodeId id : schedule(_model, graph)) {
                _visited = id;
                visit(_model[id]);
            }
        }
    }

    void visit(const Node& node) {
        const auto hasSamples = [&](ValueId id) { return _map.axes.contains(id); };
        if (node.op == Op::ReadVariable || node.op == Op::AssignVariable)
            return throughResource(node);
        if (std::ranges::none_of(node.operands, hasSamples) && std::ranges::none_of(node.results, hasSamples))
            return;
        _map.readers.insert(_visited);
        if (const std::optional<std::string> conflict = diagnose(_model, node))
            fail("{}", *conflict);

        const Operation op = operationOf(node);
        if (op.actsAs(Op::Shape))
            return;
        if (info(node.op).effect == Effect::OfBodies || node.op == Op::StablehloComposite)
            return throughBodies(node);
        const bool movesBatch = op.actsAs(Op::Reshape) || op.actsAs(Op::SpaceToBatchND) ||
                                op.actsAs(Op::BatchToSpaceND) ||
                                (op.actsAs(Op::FullyConnected) && !op[attr::keepNumDims]);
        if (movesBatch)
            return throughNewShape(op);
        if (!hasAxisRule(node))
            fail("Graphstep cannot tell whether it keeps the samples apart");
        throughAxes(op);
    }

    void throughAxes(const Operation& op) {
        const Node& node = op.node();
        for (const Slot slot : op.slots()) {
            const std::optional<SampleAxis> place = axisOf(node.operands[slot]);
            if (place && realign(op, slot))
                continue;
            for (const ValueId result : place ? node.results : std::vector<ValueId>()) {
                const auto axis = resultAxisOf(op, {slot, place->axis, shapeOf(result).size()});
                _isTime = !axis && info(node.op).family == Family::Recurrent && place->axis == 0;
                if (!axis)
                    failAsMixing();
                if (!info(node.op).holdsState(slot))
                    expectSameRows(op, op.shape(slot)[place->axis], shapeOf(result)[*axis]);
                mark(result, {*axis, place->outer});
            }
        }
        for (const Slot slot : op.slots())
            if (op.has(slot) && !axisOf(node.operands[slot]))
                shareOperand(op, slot);
    }

    /// At a batch of 1, a mask of [1,8] is broadcast to [1,2,8,8] as it is. It will need the shape [N,1,1,8].
    bool realign(const Operation& op, Slot slot) {
        if (!broadcastsOperands(op.node()) || op.actsAs(Op::BroadcastTo) || _map.batch != 1)
            return false;
        const ValueId result = op.node().results[0];
        const bool isBatchFirst = axisOf(op.node().operands[slot]) == SampleAxis();
        const bool isLower = op.shape(slot).size() < shapeOf(result).size() && shapeOf(result).front() == 1;
        const auto hasBatchElsewhere = [&](ValueId other) {
            return axisOf(other) && shapeOf(other).size() == shapeOf(result).size() && axisOf(other)->axis != 0;
        };
        if (!isBatchFirst || !isLower || std::ranges::any_of(op.node().operands, hasBatchElsewhere))
            return false;
        _map.realigned.emplace(_visited, slot);
        mark(result, {});
        return true;
    }

    void expectSameRows(const Operation& op, Dim before, Dim after) const {
        const bool isSlice = op.actsAs(Op::Slice) || op.actsAs(Op::StridedSlice);
        if (before != after || (isSlice && before == dynamicDim))
            fail("it has the old batch size built in");
        if (!op.actsAs(Op::StridedSlice))
            return;
        const std::size_t axis = axisOf(op.node().operands[stridedSlice::input])->axis;
        if (const auto entry = sliceLayoutOf(op).axes[axis].entry;
            entry && op.integers(stridedSlice::strides)[*entry] != 1)
            failAsMixing();
    }

    /// The operand is the same for all samples. That will do if it is broadcast, or has no axis for them.
    void shareOperand(const Operation& op, Slot slot) {
        const ValueId operand = op.node().operands[slot];
        const ValueId result = op.node().results.at(0);
        const SampleAxis place = _map.axes.at(result);
        for (std::size_t axis = 0; axis < op.shape(slot).size(); ++axis) {
            if (resultAxisOf(op, {slot, axis, shapeOf(result).size()}) != place.axis)
                continue;
            if (_model[operand].isVariable)
                mark(operand, {axis, place.outer});
            else if (op.shape(slot)[axis] != 1 || !broadcastsOperands(op.node()))
                _map.repeated[{_visited, slot}] = {axis, place.outer};
        }
    }

    void throughNewShape(const Operation& op) {
        const Node& node = op.node();
        const ValueId input = node.operands[op.dataSlot()];
        const std::optional<SampleAxis> place = axisOf(input);
        if (!place || std::ranges::count_if(node.operands, [&](ValueId id) { return axisOf(id).has_value(); }) > 1)
            failAsMixing();
        const Shape& from = shapeOf(input);
        const Shape& to = shapeOf(node.results[0]);
        const Dim before = productOf(sizeOf(std::span(from).first(place->axis)), place->outer);

        std::optional<SampleAxis> moved;
        if (op.actsAs(Op::Reshape)) {
            moved = placeInReshape(before, from, to, *place);
        } else if (op.actsAs(Op::FullyConnected)) {
            // It takes its input as rows of the weights' length.
            if (before != dynamicDim && (before == 1 || (to[0] != dynamicDim && to[0] % (before * _map.batch) == 0)))
                moved = SampleAxis{0, before};
        } else if (place->axis == 0 && from[0] > 0 && to[0] > 0 && place->outer * to[0] % from[0] == 0) {
            // The blocks are outermost.
            moved = SampleAxis{0, place->outer * to[0] / from[0]};
        }
        if (!moved || (to[moved->axis] != dynamicDim && to[moved->axis] % (moved->outer * _map.batch) != 0))
            failAsMixing();
        mark(node.results[0], *moved);
    }

    std::optional<SampleAxis> placeInReshape(Dim before, const Shape& from, const Shape& to, SampleAxis place) {
        std::vector<RunPlace> places = placesOf({before, _map.batch}, to);
        const std::size_t inOrder = places.size();
        for (std::size_t axis = 0; axis < to.size() && from[place.axis] == 1; ++axis)
            if (to[axis] == 1 && std::ranges::count(places, axis, &RunPlace::axis) == 0)
                places.push_back({axis});
        if (places.size() > 1 && !axisOf(_model[_visited].results[0]))
            _forks.emplace_back(_visited, places.size());

        const std::size_t reading = _readings.contains(_visited) ? _readings.at(_visited) : 0;
        if (reading >= places.size())
            return std::nullopt;
        if (reading >= inOrder)
            _map.hiddenTransposes.insert(_visited);
        return SampleAxis{places[reading].axis, places[reading].outer};
    }

    void throughBodies(const Node& node) {
        const std::size_t first = info(node.op).twin == Op::If ? branch::arguments : variadic::first;
        if (info(node.op).twin == Op::If && axisOf(node.operands[branch::condition]))
            fail("each sample may take another branch");
        for (const GraphId id : calledGraphs(node)) {
            const Graph& body = _model[id];
            const bool isCondition = node.op == Op::While && id == get(node, attr::loopCondition);
            if (body.inputs.size() + first != node.operands.size() ||
                body.outputs.size() != (isCondition ? 1 : node.results.size()))
                fail("it does not fit its graph {}", inQuotes(body.name));
            if (_model.callers(id) > 1 || entriesOf(_model).contains(id))
                fail("its graph {} is also run from elsewhere", inQuotes(body.name));
            if (isCondition && axisOf(body.outputs[0]))
                fail("each sample may take another number of trips");
            passArguments(node, first, body);
            for (std::size_t index = 0; index < node.results.size() && !isCondition; ++index)
                passResult(body.outputs[index], node.results[index]);
        }
    }

    void passArguments(const Node& node, std::size_t first, const Graph& body) {
        for (std::size_t index = 0; index < body.inputs.size(); ++index) {
            const ValueId operand = node.operands[first + index];
            const bool comesRound = node.op == Op::While && index < node.results.size() && !axisOf(operand);
            const std::optional<SampleAxis> place = axisOf(comesRound ? node.results[index] : operand);
            if (!place)
                continue;
            mark(body.inputs[index], *place);
            if (comesRound)
                _map.repeated[{_visited, index}] = *place;
            else if (node.op == Op::While && index < node.results.size())
                mark(node.results[index], *place);
        }
    }

    void passResult(ValueId output, ValueId result) {
        if (const std::optional<SampleAxis> place = axisOf(output))
            mark(result, *place);
        _results.emplace(output, std::pair(result, _visited));
    }

    void throughResource(const Node& node) {
        checkArity(node);
        const bool assigns = node.op == Op::AssignVariable;
        const ValueId value = assigns ? node.operands[resource::value] : node.results[0];
        const NodeId handle = _model.producer(node.operands[resource::handle]);
        if (!handle || _model[handle].op != Op::VarHandle) {
            if (axisOf(value) || !_resources.empty())
                fail("Graphstep cannot tell which variable it means");
            return;
        }
        const std::pair name(get(_model[handle], attr::container), get(_model[handle], attr::sharedName));
        if (assigns && axisOf(value)) {
            if (entriesOf(_model).size() > 1)
                fail("another signature may use its variable");
            const auto [known, isNew] = _resources.emplace(name, *axisOf(value));
            _hasNews |= isNew;
            mark(value, known->second);
        } else if (_resources.contains(name) && assigns) {
            _map.repeated[{_visited, resource::value}] = _resources.at(name);
        } else if (_resources.contains(name)) {
            mark(value, _resources.at(name));
        }
    }

    /// A user finds the samples of an output in an axis of their own, or one behind the other.
    bool isInterleaved(const Shape& shape, SampleAxis place) const {
        const bool isOutermost = sizeOf(std::span(shape).first(place.axis)) == 1;
        return place.outer != 1 || (!isOutermost && shape[place.axis] != _map.batch);
    }

    void expectWholeOutputs() {
        for (const auto& [output, caller] : _results) {
            _visited = caller.second;
            if (axisOf(output) != axisOf(caller.first))
                fail("its graph gives {} only once for all samples", inQuotes(_model[output].name));
        }
        for (const ValueId output : _model[_entry].outputs) {
            _visited = _model.producer(output);
            if (axisOf(output) && isInterleaved(shapeOf(output), *axisOf(output)))
                fail("the output {} would have the samples interleaved", inQuotes(_model[output].name));
        }
    }

    const Model& _model;
    GraphId _entry;
    std::vector<ValueId> _inputs;
    std::vector<GraphId> _graphs;
    std::map<ValueId, TensorType> _types;

    // The rest belongs to one attempt.
    Readings _readings;
    SampleMap _map;
    std::vector<std::pair<NodeId, std::size_t>> _forks;
    /// Variables go by their container and their name.
    std::map<std::pair<std::string, std::string>, SampleAxis> _resources;
    /// For each output of an inner graph, this has the result that it becomes, and the node that gives that.
    std::set<std::pair<ValueId, std::pair<ValueId, NodeId>>> _results;
    NodeId _visited;
    bool _hasNews = false;
    bool _isTime = false;
};

/// This reads one of the last few Reshapes otherwise, if that takes the samples further.
bool improve(SampleMapper& mapper, Attempt& attempt, Readings& readings) {
    constexpr std::size_t mostForks = 12;
    const auto forks = attempt.forks;
    for (std::size_t back = 1; back <= std::min(forks.size(), mostForks); ++back) {
        const auto [reshape, count] = forks[forks.size() - back];
        Readings others = readings;
        for (others[reshape] = 0; others[reshape] < count; ++others[reshape]) {
            Attempt other = mapper.attempt(others);
            if (other.mixing && other.map.axes.size() <= attempt.map.axes.size())
                continue;
            attempt = std::move(other);
            readings = std::move(others);
            return true;
        }
    }
    return false;
}

} // namespace

tl::expected<SampleMap, Mixing> mapSamples(const Model& model, GraphId graph, const std::vector<ValueId>& inputs) {
    // Each attempt goes through the whole model.
    const std::size_t mostImprovements = 200'000 / (model.nodeCount() + 1) + 4;
    SampleMapper mapper(model, graph, inputs);
    Readings readings;
    Attempt attempt = mapper.attempt(readings);
    for (std::size_t round = 0; attempt.mixing && round < mostImprovements; ++round)
        if (!improve(mapper, attempt, readings))
            break;
    if (attempt.mixing)
        return tl::unexpected(*attempt.mixing);
    return std::move(attempt.map);
}

} // namespace gs::edit
