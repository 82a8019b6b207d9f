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

/// At a batch of 1, a Reshape of [1,5,4] to [5,1,4] may be read in either way.
enum class Reshapes : bool { KeepOrder, MayTranspose };

[[noreturn]] void failAsMixing() {
    fail("it would mix the samples");
}

/// The SampleMapper marks tensors from the inputs on. Loops and state lead back, so it goes on until nothing is new.
class SampleMapper {
public:
    SampleMapper(const Model& model, GraphId entry, Reshapes reshapes)
        : _model(model), _entry(entry), _reshapes(reshapes), _graphs{entry} {
        for (std::size_t index = 0; index < _graphs.size(); ++index)
            for (const NodeId id : model.nodesOf(_graphs[index]))
                for (const GraphId body : calledGraphs(model[id]))
                    if (std::ranges::count(_graphs, body) == 0)
                        _graphs.push_back(body);
        findTypes();
    }

    tl::expected<SampleMap, Mixing> run(const std::vector<ValueId>& inputs) && {
        _map.batch = _model[inputs.front()].type.shape->front();
        const Result<void> mapped = capture([&] {
            for (const ValueId input : inputs)
                mark(input, {});
            while (std::exchange(_hasNews, false))
                visitAll();
            expectWholeOutputs();
        });
        if (!mapped)
            return tl::unexpected(Mixing{_visited, mapped.error().message, _isTime});
        return std::move(_map);
    }

private:
    void findTypes() {
        ShapeTrace trace(_model);
        trace.visit(_entry);
        for (const GraphId graph : _graphs)
            for (const ValueId id : _model.valuesOf(graph))
                _map.types[id] = {_model[id].type.element, mostPrecise(_model[id].type.shape, trace.steadyShapeOf(id))};
    }

    const Shape& shapeOf(ValueId id) const {
        if (!_map.types.at(id).shape)
            fail("the shape of {} is not known, so it may mix the samples", inQuotes(_model[id].name));
        return *_map.types.at(id).shape;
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
                operands[index] = {&_map.types.at(id), Operation::Operand::of(_model[id]).data};
        return {node, std::move(operands)};
    }

    void visitAll() {
        _map.repeated.clear();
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
        const std::optional<RunPlace> run = findRun({before, _map.batch}, to);
        const auto single = std::ranges::find(to, 1);
        const bool losesOwnAxis = from[place.axis] == 1 && (!run || to[run->axis] != 1);
        if (_reshapes == Reshapes::MayTranspose && losesOwnAxis && single != to.end()) {
            _map.hiddenTransposes.insert(_visited);
            return SampleAxis{static_cast<std::size_t>(single - to.begin())};
        }
        return run ? std::optional(SampleAxis{run->axis, run->outer}) : std::nullopt;
    }

    void throughBodies(const Node& node) {
        const std::size_t first = node.op == Op::If ? branch::arguments : variadic::first;
        if (node.op == Op::If && axisOf(node.operands[branch::condition]))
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

    void expectWholeOutputs() {
        for (const auto& [output, caller] : _results) {
            _visited = caller.second;
            if (axisOf(output) != axisOf(caller.first))
                fail("its graph gives {} only once for all samples", inQuotes(_model[output].name));
        }
        for (const ValueId output : _model[_entry].outputs) {
            _visited = _model.producer(output);
            if (axisOf(output) && axisOf(output)->outer != 1)
                fail("the output {} would have the samples interleaved", inQuotes(_model[output].name));
        }
    }

    const Model& _model;
    GraphId _entry;
    Reshapes _reshapes;
    std::vector<GraphId> _graphs;
    SampleMap _map;
    /// Variables go by their container and their name.
    std::map<std::pair<std::string, std::string>, SampleAxis> _resources;
    /// For each output of an inner graph, this has the result that it becomes, and the node that gives that.
    std::set<std::pair<ValueId, std::pair<ValueId, NodeId>>> _results;
    NodeId _visited;
    bool _hasNews = false;
    bool _isTime = false;
};

} // namespace

tl::expected<SampleMap, Mixing> mapSamples(const Model& model, GraphId graph, const std::vector<ValueId>& inputs) {
    auto plain = SampleMapper(model, graph, Reshapes::KeepOrder).run(inputs);
    if (plain)
        return plain;
    auto transposed = SampleMapper(model, graph, Reshapes::MayTranspose).run(inputs);
    return transposed ? transposed : plain;
}

} // namespace gs::edit
