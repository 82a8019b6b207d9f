#include "core/verify/loss_meter.h"

#include "core/base/words.h"
#include "core/interpreter/weights.h"
#include "core/ops/op.h"

#include <algorithm>

namespace gs {
namespace {

/// An input that is exact counts as this, which is about what eight bits keep. Otherwise the first operator that rounds
/// would always lose the most.
constexpr double decibelsOfExactInput = 40;
/// A smaller drop needs no explanation, and neither does noise that is as faint as that of floats.
constexpr double leastNotableDrop = 1;
constexpr double faintestNotableNoise = 80;
constexpr std::size_t mostNodesInRegion = 16;

/// An output that has stayed float stands for the integers that a new Dequantize makes it of.
ValueId storedFormOf(const Pairing& pairing, ValueId id) {
    const NodeId producer = pairing.second.producer(id);
    if (!producer || pairing.nodeInFirst(producer) || !convertsPrecision(pairing.second[producer]))
        return id;
    const ValueId stored = pairing.second[producer].operands[0];
    return pairing.second.producer(stored) && !pairing.valueInFirst(stored) && Grid::of(pairing.second[stored]) ? stored
                                                                                                                : id;
}

std::optional<Grid> gridThatStores(const Pairing& pairing, ValueId id) {
    const Model& model = pairing.second;
    if (const std::optional<Grid> own = Grid::of(model[storedFormOf(pairing, id)]))
        return own;
    for (const Use& use : model.uses(id))
        if (model[use.node].op == Op::Quantize && model[use.node].results.size() == 1 && !pairing.nodeInFirst(use.node))
            return Grid::of(model[model[use.node].results[0]]);
    return std::nullopt;
}

/// An end of the grid clips harmlessly if it lies at the end of what is heeded, or beyond. It is rounded to a level.
Interval harmlessClipOf(const Grid& grid, Interval heeded) {
    if (!(grid.scale > 0))
        return allNumbers;
    return {grid.leastReal() <= heeded.least + grid.scale ? grid.leastReal() : allNumbers.least,
            grid.mostReal() >= heeded.most - grid.scale ? grid.mostReal() : allNumbers.most};
}

Tensor clippedFloats(const Tensor& tensor, Interval bounds) {
    Tensor reals = asFloats(tensor);
    if (bounds == allNumbers)
        return reals;
    Floats values(reals.as<float>().begin(), reals.as<float>().end());
    for (float& value : values)
        value = std::clamp(value, bounds.least, bounds.most);
    return {reals.type, Bytes::from(std::move(values))};
}

/// The axis of a layer's output channels is the first or the last.
double imbalanceOfFilter(const Weights& filter, Op layer) {
    const bool hasOutputsLast = info(layer).twin == Op::DepthwiseConv2D;
    const std::size_t count = filter.stored.count();
    Floats peaks(
        static_cast<std::size_t>(hasOutputsLast ? filter.stored.shape().back() : filter.stored.shape().front()));
    for (std::size_t index = 0; index < count; ++index) {
        float& peak = peaks[hasOutputsLast ? index % peaks.size() : index / (count / peaks.size())];
        peak = std::max(peak, static_cast<float>(std::abs(filter.realAt(index))));
    }
    return imbalanceOf(std::move(peaks));
}

} // namespace

LossMeter::LossMeter(const Pairing& pairing, const Program& second, Budget budget)
    : _pairing(pairing), _second(pairing.second), _budget(std::move(budget)),
      _heeded(findHeededRanges(pairing.first, pairing.firstGraph, ElementType::Int8)) {
    for (const Program::Register input : second.inputs())
        watch(second[input].id);
    for (const Program::Instruction& instruction : second.instructions())
        for (const ValueId result : instruction.node->results)
            watch(result);
}

void LossMeter::watch(ValueId id) {
    const ValueId counterpart = _pairing.valueInFirst(id);
    if (!counterpart || !holdsRealValues(_second[id]) || !holdsRealValues(_pairing.first[counterpart]) ||
        _second[id].isVariable)
        return;
    Watched watched{counterpart};
    if (const std::optional<Grid> grid = gridThatStores(_pairing, id)) {
        watched.storage.emplace(*grid);
        watched.harmlessClip = harmlessClipOf(*grid, intervalOr(_heeded, counterpart, allNumbers));
    }
    if (_second.producer(id))
        findRegion(id, watched);
    if (_second.producer(id) || Grid::of(_second[id]))
        _order.push_back(id);
    _watched.emplace(id, std::move(watched));
}

void LossMeter::findRegion(ValueId id, Watched& watched) const {
    std::set<NodeId> nodes{_second.producer(id)};
    std::vector<NodeId> pending{_second.producer(id)};
    while (!pending.empty() && nodes.size() <= mostNodesInRegion) {
        const Node& node = _second[pending.back()];
        pending.pop_back();
        for (const ValueId operand : node.operands) {
            const NodeId producer = operand ? _second.producer(operand) : NodeId();
            if (_watched.contains(operand))
                watched.sources.push_back(operand);
            else if (producer && !_pairing.valueInFirst(operand) && nodes.insert(producer).second)
                pending.push_back(producer);
        }
    }
    const auto usesResource = [&](NodeId node) { return info(_second[node].op).effect == Effect::Effectful; };
    if (pending.empty() && std::ranges::none_of(nodes, usesResource))
        watched.region = Program::ofNodes(_second, nodes, {&id, 1});
}

void LossMeter::add(const Feed& ofFirst, const Feed& ofSecond) {
    Feed reals;
    for (const auto& [id, watched] : _watched)
        if (ofFirst.contains(watched.counterpart) && ofSecond.contains(id))
            reals[id] = clippedFloats(ofFirst.at(watched.counterpart), watched.harmlessClip);
    for (const auto& [id, expected] : reals) {
        Watched& watched = _watched.at(id);
        watched.alongRun.add(expected.as<float>(), clippedFloats(ofSecond.at(id), watched.harmlessClip).as<float>());
        if (watched.storage)
            watched.storage->add(expected);
        // What is all but exact along the run is so alone too.
        if (watched.region && watched.alongRun.decibels() < faintestNotableNoise)
            runAlone(watched, reals, ofFirst);
    }
}

void LossMeter::runAlone(Watched& watched, const Feed& reals, const Feed& ofFirst) const {
    const Program& region = *watched.region;
    const Result<void> ran = capture([&] {
        std::vector<Tensor> inputs;
        for (const Program::Register place : region.inputs()) {
            const auto given = ofFirst.find(_pairing.valueInFirst(region[place].id));
            if (given == ofFirst.end())
                fail("the first model has no such value");
            inputs.push_back(convertFor(*region[place].value, given->second).tensor);
        }
        const Tensor result = Interpreter(_budget).invoke(region, inputs)[0];
        watched.alone.add(reals.at(region[region.outputs()[0]].id).as<float>(),
                          clippedFloats(result, watched.harmlessClip).as<float>());
    });
    if (!ran)
        watched.region.reset();
}

std::optional<std::string> LossMeter::blameWeights(ValueId id, double aloneSnr) const {
    const NodeId producer = _second.producer(storedFormOf(_pairing, id));
    const Node& node = _second[producer];
    const NodeId counterpart = _pairing.nodeInFirst(producer);
    if (!counterpart)
        return std::nullopt;
    const std::vector<ValueId>& olds = _pairing.first[counterpart].operands;
    for (std::size_t index = 0; index < std::min(olds.size(), node.operands.size()); ++index) {
        const std::optional<Weights> old = realWeightsBehind(_pairing.first, olds[index]);
        const std::optional<Weights> now = realWeightsBehind(_second, node.operands[index]);
        if (!old || !now || old->stored.shape() != now->stored.shape() || old->stored.count() == 0)
            continue;
        const bool isFilter = info(node.op).family == Family::Layer && old->stored.shape().size() > 1;
        const double imbalance = isFilter && now->quantization.scale.size() == 1 ? imbalanceOfFilter(*old, node.op) : 1;
        if (imbalance >= unequalFrom)
            return fmt::format(
                "unequal channels: its weights have one scale, and their widest channel is {:.0f} times the median",
                imbalance);
        Energies energies;
        energies.add(old->reals(), now->reals());
        constexpr double margin = 6;
        if (energies.decibels() < aloneSnr + margin)
            return fmt::format("rounded weights: the ratio is {} in its {}", formatDecibels(energies.decibels()),
                               parameterName(info(node.op).operands, index));
    }
    return std::nullopt;
}

LossMeter::Cause LossMeter::findCause(ValueId id) const {
    const Watched& watched = _watched.at(id);
    if (!_second.producer(id))
        return {LossPlace::InResult, watched.storage->explain("the input")};
    const Energies& own = watched.region ? watched.alone : watched.alongRun;
    constexpr double muchQuieter = 10;
    if (own.decibels() > watched.alongRun.decibels() + muchQuieter)
        return {LossPlace::Earlier, "it amplifies the noise that its inputs have already"};
    constexpr double largeShare = 0.4;
    if (Grid::of(_second[storedFormOf(_pairing, id)]) && watched.storage->energies().noise >= largeShare * own.noise)
        return {LossPlace::InResult, watched.storage->explain("its result")};
    if (std::optional<std::string> weights = blameWeights(id, own.decibels()))
        return {LossPlace::Inside, std::move(*weights)};

    const auto storedDecibels = [&](ValueId source) {
        const std::optional<StorageLoss>& storage = _watched.at(source).storage;
        return storage ? storage->energies().decibels() : exactDecibels;
    };
    const auto worst = std::ranges::min_element(watched.sources, {}, storedDecibels);
    if (worst != watched.sources.end() && storedDecibels(*worst) < exactDecibels) {
        const std::string subject = "its input " + inQuotes(shortenText(_second[*worst].name, 48));
        return {LossPlace::InInput, _watched.at(*worst).storage->explain(subject)};
    }
    if (Grid::of(_pairing.first[watched.counterpart]) && !Grid::of(_second[id]))
        return {LossPlace::Inside, "it no longer rounds as its integers did"};
    return {LossPlace::Inside, "it rounds inside, or computes something else"};
}

std::vector<TensorLoss> LossMeter::losses() const {
    std::vector<TensorLoss> losses;
    for (const ValueId id : _order) {
        const Watched& watched = _watched.at(id);
        double given = exactDecibels;
        for (const ValueId source : watched.sources)
            given = std::min(given, _watched.at(source).alongRun.decibels());
        const NodeId node = _second.producer(storedFormOf(_pairing, id));
        TensorLoss loss{_second[id].name, node ? operatorNameOf(_second[node]) : "input", node,
                        watched.alongRun.decibels(), given};
        // Below 0 dB there is more noise than signal, and nothing is left to lose.
        loss.drop = std::max((given < exactDecibels ? given : decibelsOfExactInput) - std::max(loss.snr, 0.0), 0.0);
        if (watched.region && loss.snr < faintestNotableNoise)
            loss.alone = watched.alone.decibels();
        if (loss.drop >= leastNotableDrop && loss.snr < faintestNotableNoise) {
            Cause cause = findCause(id);
            loss.cause = std::move(cause.words);
            loss.place = cause.place;
        }
        losses.push_back(std::move(loss));
    }
    return losses;
}

} // namespace gs
