#include "core/verify/step_check.h"

#include "core/data/real_values.h"
#include "core/ops/effects.h"
#include "core/ops/op.h"
#include "core/verify/small_images.h"

#include <algorithm>

namespace gs {
namespace {

/// It follows from the operators alone, so that no rule is taken at its word.
Precision precisionOf(const Program& before, const Program& after) {
    Precision precision = Precision::BitExact;
    for (const Program* program : {&before, &after}) {
        for (const Program::Instruction& instruction : program->instructions()) {
            const Op op = instruction.node->op;
            const bool isCell = info(op).has(Trait::UnrolledPart);
            if (info(op).family == Family::Control || (info(op).family == Family::Recurrent && !isCell))
                return Precision::OfLargest;
            if (!info(op).has(Trait::MovesData) && info(op).twin != Op::Shape)
                precision = Precision::PerElement;
        }
    }
    return precision;
}

template <class Entity>
bool wasIn(const Change<Entity>& change, GraphId graph) {
    return change.before && change.before->graph == graph;
}

bool holdsState(const Program& program) {
    return std::ranges::any_of(program.cells(), [](const Program::Cell& cell) { return cell.value->isVariable; });
}

/// Anything but agreement on small images is tried again at the full size, which the rule may depend on.
Verdict runOnMadeUpInputs(Experiment experiment, const CheckOptions& options) {
    experiment.drawnTypes = smallImagesFor(experiment);
    if (!experiment.drawnTypes.empty()) {
        if (Verdict verdict = experiment.run(options); verdict.agrees())
            return verdict;
        experiment.drawnTypes.clear();
    }
    return experiment.run(options);
}

} // namespace

StepCheck::StepCheck(const Model& before, const Patch& patch, const Footprint& footprint, Fidelity fidelity)
    : _patch(patch), _footprint(footprint), _fidelity(std::move(fidelity)) {
    findComparedValues();
    const Overlay view(before);
    Effects effects(view);
    const auto removesPureNode = [&](const Change<Node>& change) {
        return !change.after && !effects.in(*change.before);
    };
    _onlyRemovesUnusedNodes =
        _comparedBefore.empty() && !patch.manifest && std::ranges::all_of(patch.nodes, removesPureNode);
    _before = capture([&] { return Program::ofNodes(before, region(before, Side::Before), _comparedBefore); });
}

/// A value that outlasts the patch must be what it was, and so must whatever a bystander now reads in another's place.
void StepCheck::findComparedValues() {
    std::set<ValueId> removed;
    std::set<std::pair<ValueId, ValueId>> pairs;
    for (const Change<Value>& change : _patch.values) {
        if (!change.after)
            removed.insert(change.id);
        else if (wasIn(change, _footprint.graph))
            pairs.emplace(change.id, change.id);
    }
    for (const Change<Node>& change : _patch.nodes) {
        if (!wasIn(change, _footprint.graph))
            continue;
        const Node& old = *change.before;
        if (!_footprint.bystanders.contains(change.id)) {
            for (const ValueId result : old.results)
                if (!removed.contains(result))
                    pairs.emplace(result, result);
            continue;
        }
        for (std::size_t index = 0; index < old.operands.size(); ++index)
            if (old.operands[index] != change.after->operands[index])
                pairs.emplace(old.operands[index], change.after->operands[index]);
        for (std::size_t index = 0; index < old.results.size(); ++index)
            _aliases[change.after->results[index]] = old.results[index];
    }
    for (const auto& [old, now] : pairs) {
        _comparedBefore.push_back(old);
        _comparedAfter.push_back(now);
    }
}

std::set<NodeId> StepCheck::region(const Model& model, Side side) const {
    std::set<NodeId> nodes;
    for (const Change<Node>& change : _patch.nodes)
        if (const auto& node = on(side, change);
            node && node->graph == _footprint.graph && !_footprint.bystanders.contains(change.id))
            nodes.insert(change.id);
    for (const NodeId id : _footprint.relied)
        if (model.find(id))
            nodes.insert(id);
    for (const NodeId id : std::set(nodes))
        for (const ValueId operand : model[id].operands)
            if (operand && model[operand].isVariable && model.producer(operand))
                nodes.insert(model.producer(operand));
    return nodes;
}

bool StepCheck::canTake(const Feed& known) const {
    const auto isKnown = [&](Program::Register place) { return known.contains((*_before)[place].id); };
    return _before && !known.empty() && std::ranges::all_of(_before->inputs(), isKnown);
}

Verdict StepCheck::finish(const Model& after, const CheckOptions& options, Feed& known) const {
    if (_onlyRemovesUnusedNodes)
        return Verdict::same("nothing reads what it removes");
    const bool keepsGraphs = _patch.nodes.empty() && _patch.values.empty() && _patch.graphs.empty();
    if (keepsGraphs && _patch.manifest && _patch.manifest->before->signatures == _patch.manifest->after->signatures)
        return Verdict::same("it changes only how the file is stored");
    if (!_before)
        return Verdict::notChecked(_before.error().message);
    std::vector<ValueId> outputs = _comparedAfter;
    std::vector<Experiment::Carried> carried;
    for (const Change<Graph>& change : _patch.graphs) {
        if (change.id != _footprint.graph)
            continue;
        for (const ValueId input : std::span(change.after->inputs).subspan(change.before->inputs.size()))
            carried.push_back({input, after[input].type});
        const auto added = std::span(change.after->outputs).subspan(change.before->outputs.size());
        outputs.insert(outputs.end(), added.begin(), added.end());
    }
    Result<Program> rewritten = capture([&] { return Program::ofNodes(after, region(after, Side::After), outputs); });
    if (!rewritten)
        return Verdict::notChecked(rewritten.error().message);

    const Precision precision = precisionOf(*_before, *rewritten);
    Experiment experiment{*_before,
                          std::move(*rewritten),
                          precision,
                          _aliases,
                          std::move(carried),
                          holdsState(*_before) ? 3U : 1U,
                          _footprint.forgetsState};
    if (!canTake(known) && _fidelity.isExact())
        return runOnMadeUpInputs(std::move(experiment), options);
    if (!canTake(known))
        return measureLoss(experiment, _fidelity, _footprint.clipping, options.budget, {}, nullptr);

    Feed given;
    for (const Program::Register place : _before->inputs()) {
        const Program::Cell& input = (*_before)[place];
        // An earlier step may have given the value another type.
        given[input.id] = convertFor(*input.value, known.at(input.id)).tensor;
    }
    for (const Program::Register place : experiment.after.inputs())
        if (const Program::Cell& input = experiment.after[place]; known.contains(input.id))
            given.try_emplace(input.id, convertFor(*input.value, known.at(input.id)).tensor);

    Feed computed;
    const auto keep = [&](ValueId id, const Tensor& tensor) { computed[id] = tensor; };
    Verdict verdict = _fidelity.isExact()
                          ? experiment.run(options, given, keep)
                          : measureLoss(experiment, _fidelity, _footprint.clipping, options.budget, given, keep);
    known.merge(computed);
    return verdict;
}

} // namespace gs
