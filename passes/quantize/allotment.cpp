#include "passes/quantize/allotment.h"

#include "core/ops/dialect.h"
#include "core/ops/schedule.h"
#include "core/verify/heeded_ranges.h"
#include "passes/common/clamps.h"
#include "passes/quantize/cells.h"
#include "passes/quantize/forms.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// Sixteen bits can spare one, for inputs that go further than the data did.
constexpr float headroomOfShorts = 2;

/// The result is empty if all operators are TFLite's.
std::optional<std::string> describeUnlowered(const Model& model) {
    const Node* leader = leadingNodeOf(model, model.mainGraph());
    if (!leader || !needsLowering(leader->op))
        return std::nullopt;
    const Dialect& dialect = dialectOf(*leader);
    return fmt::format("it quantizes only TFLite's operators, and the model still has {}'s. Put the pass {} before it",
                       dialect.name(), dialect.loweringPass());
}

class Allotter {
public:
    Allotter(const Model& model, Calibration& calibration)
        : _model(model), _calibration(calibration), _nodes(schedule(model, model.mainGraph())),
          _states(carriedStatesOf(model)), _cells(findCells(model)) {}

    void run() {
        Groups overTime = groupOverTime(_model, _cells);
        shareMeans(overTime);

        // Eight bits have no room for the timesteps with the widest ranges, so only shorts are shared over time.
        Groups tied(_model);
        tieScales(tied);
        tieScales(overTime);
        allot(ElementType::Int8, tied, &Allotment::inBytes);
        allot(ElementType::Int16, overTime, &Allotment::inShorts);
        markCells();
        markArithmetic(tied);
    }

private:
    const IntegerForm* formOf(NodeId id) const { return id ? integerFormOf(_model[id].op) : nullptr; }

    void tieScales(Groups& groups) const {
        for (const NodeId id : _nodes) {
            if (!formOf(id) || formOf(id)->resultScale != ResultScale::Tied)
                continue;
            for (const ValueId operand : floatActivationsOf(_model, _model[id]))
                for (const ValueId result : _model[id].results)
                    groups.join(operand, result);
        }
        for (const CarriedState& state : _states)
            groups.join(state.first, state.last);
    }

    /// With the same means, all timesteps get the same correction, and so can share their biases.
    void shareMeans(Groups& overTime) {
        std::map<std::pair<ValueId, std::size_t>, std::vector<Floats*>> members;
        for (auto& [id, observation] : _calibration.observed)
            members[{overTime.of(id), observation.means.size()}].push_back(&observation.means);
        for (const auto& [group, lists] : members) {
            Floats shared(group.second);
            for (const Floats* means : lists)
                for (std::size_t channel = 0; channel < shared.size(); ++channel)
                    shared[channel] += (*means)[channel] / static_cast<float>(lists.size());
            for (Floats* means : lists)
                *means = shared;
        }
    }

    /// No input takes a tensor beyond these. One without an entry may hold anything.
    Intervals findPossibleRanges() const {
        Intervals possible;
        for (const NodeId id : _nodes) {
            const Node& node = _model[id];
            const std::vector<ValueId> operands = floatActivationsOf(_model, node);
            const Interval ofInput = operands.size() == 1 ? intervalOr(possible, operands[0], allNumbers) : allNumbers;
            const Clamp fused = Clamp::of(fusedActivationOf(node)).value_or(Clamp());
            Interval ofResults{fused.least, fused.most};
            if (const std::optional<Interval> bounds = boundsOfClamp(_model, node))
                ofResults = ofInput.within(*bounds);
            else if (formOf(id) && formOf(id)->fixedRange(ElementType::Int8))
                ofResults = {formOf(id)->fixedRange(ElementType::Int8)->least, 1};
            else if (formOf(id) && passesNumbersOn(node))
                ofResults = ofInput;
            for (const ValueId result : node.results)
                possible[result] = ofResults;
        }
        return possible;
    }

    void allot(ElementType element, Groups& groups, Interval Allotment::*range) {
        const Intervals heeded = findHeededRanges(_model, _model.mainGraph(), element);
        Intervals possible = findPossibleRanges();
        // A state holds only what was left in it.
        for (const CarriedState& state : _states)
            if (state.first != state.last)
                possible[state.first] = intervalOr(possible, state.last, allNumbers);

        const float headroom = element == ElementType::Int16 ? headroomOfShorts : 1;
        Intervals needed;
        Intervals fixed;
        for (const auto& [id, observation] : _calibration.observed) {
            if (!observation.isFinite)
                continue;
            const Interval seen = observation.range();
            const Interval roomy = Interval{headroom * seen.least, headroom * seen.most}
                                       .within(intervalOr(possible, id, allNumbers))
                                       .joinedWith(seen);
            widen(needed, groups.of(id), roomy.within(intervalOr(heeded, id, allNumbers)));
            if (const IntegerForm* form = formOf(_model.producer(id)); form && form->fixedRange(element))
                widen(fixed, groups.of(id), *form->fixedRange(element));
        }

        for (const auto& [id, observation] : _calibration.observed) {
            if (!observation.isFinite)
                continue;
            const ValueId group = groups.of(id);
            const bool fitsFixed = fixed.contains(group) && Interval{fixed[group].least, 1}.covers(needed[group]);
            Allotment& allotment = _calibration.allotted[id];
            allotment.*range = fitsFixed ? fixed[group] : needed[group];
            allotment.isClipped |= !needed[group].covers(observation.range());
        }
    }

    void markCells() {
        std::vector<ValueId> inCells;
        for (const NodeId id : _cells)
            inCells.insert(inCells.end(), _model[id].results.begin(), _model[id].results.end());
        for (const CarriedState& state : _states)
            if (_cells.contains(_model.producer(state.last)))
                inCells.push_back(state.first);
        for (const ValueId id : inCells)
            if (_calibration.allotted.contains(id))
                _calibration.allotted[id].isInCell = true;
    }

    void markArithmetic(Groups& tied) {
        std::set<ValueId> groups;
        for (const NodeId id : _nodes) {
            if (!formOf(id) || formOf(id)->resultScale == ResultScale::None ||
                info(_model[id].op).has(Trait::MovesData))
                continue;
            for (const std::vector<ValueId>& values : {floatActivationsOf(_model, _model[id]), _model[id].results})
                for (const ValueId value : values)
                    groups.insert(tied.of(value));
        }
        for (auto& [id, allotment] : _calibration.allotted)
            allotment.meetsArithmetic = groups.contains(tied.of(id));
    }

    const Model& _model;
    Calibration& _calibration;
    std::vector<NodeId> _nodes;
    std::vector<CarriedState> _states;
    std::set<NodeId> _cells;
};

} // namespace

Calibration calibrateRanges(const Model& model, const RuleSettings& /*settings*/, const Workload& workload,
                            const Budget& budget) {
    const std::optional<std::string> unlowered = describeUnlowered(model);
    const auto hasIntegerForm = [&](NodeId id) { return integerFormOf(model[id].op) != nullptr; };
    if (unlowered && std::ranges::none_of(model.nodesOf(model.mainGraph()), hasIntegerForm))
        fail("{}", *unlowered);
    Calibration calibration = observe(model, workload, budget);
    if (unlowered)
        calibration.warnings.push_back("The pass leaves some of the model in float: " + *unlowered + '.');
    Allotter(model, calibration).run();
    return calibration;
}

} // namespace gs::passes
