#include "passes/quantize/cells.h"

#include "core/interpreter/weights.h"
#include "core/ir/validation.h"
#include "core/ops/schedule.h"
#include "core/ops/state_ports.h"
#include "passes/quantize/forms.h"
#include "passes/quantize/variables.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// The result is empty unless the node is a FullyConnected with constant weights.
ValueId denseWeightsOf(const Model& model, const Node& node) {
    const bool isDense = node.op == Op::FullyConnected && node.operands.size() > fullyConnected::weights;
    return isDense ? constantBehind(model, node.operands[fullyConnected::weights]) : ValueId();
}

std::vector<NodeId> findSeedsOfCells(const Model& model) {
    std::map<ValueId, std::vector<NodeId>> sharers;
    for (const NodeId id : schedule(model, model.mainGraph()))
        if (const ValueId weights = denseWeightsOf(model, model[id]))
            sharers[weights].push_back(id);

    std::vector<NodeId> seeds;
    for (const auto& [weights, layers] : sharers)
        if (layers.size() > 1 && reaches(model, layers[0], layers[1]))
            seeds.insert(seeds.end(), layers.begin(), layers.end());
    for (const CarriedState& state : carriedStatesOf(model))
        for (const Use& use : model.uses(state.first))
            if (model[use.node].op == Op::Mul || model[use.node].op == Op::FullyConnected)
                seeds.push_back(use.node);
    return seeds;
}

/// The cells grow from their seeds through the arithmetic of the gates. They end at the layers that feed the gates, and
/// where the timesteps are gathered.
class CellFinder {
public:
    explicit CellFinder(const Model& model) : _model(model) {}

    std::set<NodeId> run() && {
        _pending = findSeedsOfCells(_model);
        _cells.insert(_pending.begin(), _pending.end());
        while (!_pending.empty()) {
            const Node& node = _model[_pending.back()];
            _pending.pop_back();
            for (const ValueId result : node.results)
                for (const Use& use : _model.uses(result))
                    meetReader(use.node);
            for (const ValueId operand : floatActivationsOf(_model, node))
                node.op == Op::FullyConnected ? addMoversBefore(operand) : meetProducer(_model.producer(operand));
        }
        _cells.merge(_fringe);
        return std::move(_cells);
    }

private:
    bool movesData(NodeId id) const { return id && info(_model[id].op).has(Trait::MovesData); }
    bool gathers(NodeId id) const { return movesData(id) && floatActivationsOf(_model, _model[id]).size() > 1; }

    /// A layer norm inside a gate takes means.
    bool isGateWork(NodeId id) const {
        const Op op = _model[id].op;
        return integerFormOf(op) && !gathers(id) &&
               (info(op).has(Trait::Elementwise | Trait::MovesData) || op == Op::Mean);
    }

    void add(NodeId id) {
        if (_cells.insert(id).second)
            _pending.push_back(id);
    }

    void meetReader(NodeId id) {
        if (isGateWork(id))
            add(id);
        else if (gathers(id))
            _fringe.insert(id);
    }

    void meetProducer(NodeId id) {
        if (id && (isGateWork(id) || _model[id].op == Op::FullyConnected))
            add(id);
    }

    void addMoversBefore(ValueId value) {
        for (std::vector<ValueId> pending{value}; !pending.empty();) {
            const NodeId id = _model.producer(pending.back());
            pending.pop_back();
            if (movesData(id) && _fringe.insert(id).second)
                std::ranges::copy(floatActivationsOf(_model, _model[id]), std::back_inserter(pending));
        }
    }

    const Model& _model;
    std::set<NodeId> _cells;
    /// These belong to the cells, but lead no further.
    std::set<NodeId> _fringe;
    std::vector<NodeId> _pending;
};

/// The result is true if that joined any groups.
bool joinAsTwins(const Model& model, const Node& one, const Node& other, Groups& groups) {
    bool hasJoined = false;
    for (const auto side : {&Node::operands, &Node::results}) {
        for (std::size_t index = 0; index < std::min((one.*side).size(), (other.*side).size()); ++index) {
            const ValueId own = (one.*side)[index];
            const ValueId twin = (other.*side)[index];
            if (own && twin && !constantBehind(model, own) && !constantBehind(model, twin))
                hasJoined |= groups.join(own, twin);
        }
    }
    return hasJoined;
}

} // namespace

std::vector<ValueId> floatActivationsOf(const Model& model, const Node& node) {
    std::vector<ValueId> operands;
    std::ranges::copy_if(node.operands, std::back_inserter(operands), [&](ValueId operand) {
        return operand && model[operand].type.element == ElementType::Float32 && !constantBehind(model, operand);
    });
    return operands;
}

std::vector<CarriedState> carriedStatesOf(const Model& model) {
    std::vector<CarriedState> states;
    for (const StatePorts& ports : statePortsOf(model, model.mainGraph()))
        states.push_back({ports.input, ports.output});
    for (const NodeId id : model.nodesOf(model.mainGraph())) {
        if (model[id].op != Op::ReadVariable || model[id].results.size() != 1)
            continue;
        for (const NodeId access : accessesOfVariable(model, id)) {
            const Node& node = model[access];
            if (node.graph == model.mainGraph())
                states.push_back({model[id].results[0],
                                  node.op == Op::ReadVariable ? node.results[0] : node.operands[resource::value]});
        }
    }
    return states;
}

std::set<NodeId> findCells(const Model& model) {
    return CellFinder(model).run();
}

/// Two layers are twins if they have the same weights. Two other operators are if they are of one kind, and read
/// twins at the same place.
Groups groupOverTime(const Model& model, const std::set<NodeId>& cells) {
    Groups groups(model);
    const std::vector<NodeId> nodes = schedule(model, cells);
    for (bool hasJoined = true; std::exchange(hasJoined, false);) {
        std::map<std::tuple<Op, std::size_t, ValueId>, NodeId> firsts;
        for (const NodeId id : nodes) {
            const Node& node = model[id];
            const ValueId weights = denseWeightsOf(model, node);
            for (std::size_t slot = 0; slot < node.operands.size(); ++slot) {
                const ValueId operand = node.operands[slot];
                if (!operand || constantBehind(model, operand) || info(node.op).holdsGeometry(Slot(slot)))
                    continue;
                const auto first =
                    firsts.try_emplace({node.op, slot, weights ? weights : groups.of(operand)}, id).first;
                hasJoined |= joinAsTwins(model, model[first->second], node, groups);
            }
        }
    }
    return groups;
}

} // namespace gs::passes
