#include "core/diff/results.h"

#include "core/diff/distinctions.h"
#include "core/diff/precision.h"
#include "core/ops/cone.h"
#include "core/verify/compare.h"

#include <algorithm>

namespace gs::diff {
namespace {

/// With this much noise, half the signal's size, a result is no longer near another.
constexpr double leastDecibelsOfNearResults = 6;

class ResultComparer {
public:
    ResultComparer(const Model& first, const Model& second, const Matching& matching, const Trial& trial)
        : _first(first), _second(second), _matching(matching),
          _trial(trial), _options{trial.options.tolerance, budgetFor(first, budgetFor(second, trial.options.budget))} {
        for (const auto& [after, before] : matching.graphs)
            _counterparts[before] = after;
        for (const auto& [after, before] : matching.nodes)
            _keptNodes.insert(before);
    }

    Verdict run() const {
        const bool isLossy = changesPrecision(_first, _second, _matching);
        Verdict exact = checkExactly(_trial.workload.feed);
        if (isLossy && !exact.holds())
            return measureLoss();
        if (exact.kind == Verdict::Kind::Same && !_trial.workload.isReal() && !_trial.needsRatio)
            return exact;

        const auto judge = [&](const Feed& sample) { return exact.isDifferent() ? exact : checkExactly(sample); };
        const Verdict measured = measureEntries(judge, _trial.needsRatio);
        // Made-up samples are no use to a model that wants indices, say. The exact check knows better ones.
        if (!measured.isChecked() && !measured.measurements && (!_trial.workload.isReal() || !exact.isChecked()))
            return exact;
        return withFiguresOf(std::move(exact), measured);
    }

private:
    GraphId counterpartOf(GraphId before) const {
        if (!_counterparts.contains(before))
            failUnsupported("the second model lacks a signature of the first");
        const Graph& old = _first[before];
        const Graph& now = _second[_counterparts.at(before)];
        if (now.inputs.size() < old.inputs.size() ||
            now.inputs.size() - old.inputs.size() + old.outputs.size() != now.outputs.size())
            failUnsupported("the models have other inputs or outputs");
        return _counterparts.at(before);
    }

    /// These are in the order of the first model's, and the outputs that only the second has come last.
    std::vector<ValueId> outputsOfSecond(GraphId before) const {
        const std::vector<ValueId>& olds = _first[before].outputs;
        const std::vector<ValueId>& news = _second[counterpartOf(before)].outputs;
        const auto places = pairPorts(_first, olds, _second, news);
        std::vector<ValueId> outputs(news.size());
        for (std::size_t index = 0, extra = olds.size(); index < places.size(); ++index)
            outputs[places[index] ? *places[index] : extra++] = news[index];
        return outputs;
    }

    /// This throws Unsupported if the two cannot be given the same inputs.
    Experiment experimentOn(GraphId before) const {
        const GraphId after = counterpartOf(before);
        std::map<ValueId, ValueId> aliases;
        std::vector<Experiment::Carried> carried;
        for (const ValueId input : _second[after].inputs) {
            const auto matched = _matching.values.find(input);
            if (matched == _matching.values.end())
                carried.push_back({ValueId(_first.nextValueId().index() + carried.size()), _second[input].type});
            else if (!compatible(_first[matched->second].type, _second[input].type) ||
                     _first[matched->second].quantization.scale != _second[input].quantization.scale)
                failUnsupported("the models take other types of input");
            aliases[input] = matched == _matching.values.end() ? carried.back().input : matched->second;
        }

        const std::vector<ValueId> outputs = outputsOfSecond(before);
        for (std::size_t index = 0; index < carried.size(); ++index)
            if (_second[outputs.at(_first[before].outputs.size() + index)].type != carried[index].type)
                failUnsupported("the models have other inputs and outputs");
        return {Program::ofGraph(_first, before), Program::ofGraph(_second, after, outputs), Precision::OfLargest,
                std::move(aliases), std::move(carried)};
    }

    /// A layer that has swallowed its batch norm or activation gives what the last of those gave.
    ValueId behindFoldedOperators(ValueId value, ValueId inSecond) const {
        while (_first.producer(value) && _first.uses(value).size() == 1 &&
               _first[value].name != _second[inSecond].name) {
            const NodeId readerId = _first.uses(value).begin()->node;
            const Node& reader = _first[readerId];
            const bool isPerElement = info(reader.op).has(Trait::Elementwise) || info(reader.op).has(Trait::PerChannel);
            const bool isFolded = !_keptNodes.contains(readerId) && isPerElement && !reader.results.empty() &&
                                  _first[reader.results[0]].type == _first[value].type;
            if (!isFolded)
                break;
            value = reader.results[0];
        }
        return value;
    }

    Pairing pairingOf(GraphId before) const {
        Pairing pairing{_first, _second, before, counterpartOf(before)};
        // An output may come from a conversion that the first model lacks.
        std::map<ValueId, ValueId> ports;
        const std::vector<ValueId> outputs = outputsOfSecond(before);
        for (std::size_t index = 0; index < _first[before].outputs.size(); ++index) {
            pairing.outputs.emplace_back(_first[before].outputs[index], outputs[index]);
            ports[outputs[index]] = _first[before].outputs[index];
        }
        pairing.valueInFirst = [this, ports](ValueId id) {
            if (const auto matched = _matching.values.find(id); matched != _matching.values.end())
                return behindFoldedOperators(matched->second, id);
            return ports.contains(id) ? ports.at(id) : ValueId();
        };
        pairing.nodeInFirst = [&nodes = _matching.nodes](NodeId id) {
            return nodes.contains(id) ? nodes.at(id) : NodeId();
        };
        return pairing;
    }

    Verdict checkExactly(const Feed& feed) const {
        const auto experiment = [this](GraphId graph) { return experimentOn(graph); };
        Verdict verdict = checkEntries(_first, experiment, _trial.resets, _options, feed);
        const Result<Pairing> pairing = capture([&] { return pairingOf(_first.mainGraph()); });
        return pairing ? checkUpToObstacle(std::move(verdict), *pairing, _trial.resets, _options, feed) : verdict;
    }

    Verdict measure(GraphId graph, const Workload& workload, const SampleJudge& judge) const {
        const Result<Pairing> pairing = capture([&] { return pairingOf(graph); });
        return pairing ? measureSideBySide(*pairing, workload, _options, judge)
                       : Verdict::notChecked(pairing.error().message);
    }

    /// The ratio is that of the worst entry, and the tensors are those of the main graph.
    Verdict measureEntries(const SampleJudge& judge, bool takesAllEntries) const {
        Verdict verdict = measure(_first.mainGraph(), _trial.workload, judge);
        for (const GraphId graph : entriesOf(_first)) {
            if (!takesAllEntries || graph == _first.mainGraph())
                continue;
            Verdict other = measure(graph, {}, judge);
            other.snr = other.snr && verdict.snr ? std::min(other.snr, verdict.snr) : std::nullopt;
            other.measurements = verdict.measurements;
            verdict = withFiguresOf(std::move(verdict), other);
        }
        return verdict;
    }

    /// Twins approximate each other however noisy they are. Other models must be near.
    Verdict measureLoss() const {
        Verdict verdict = measureEntries(nullptr, true);
        const bool isFar = verdict.approximates() && verdict.snr < leastDecibelsOfNearResults;
        if (isFar && !differOnlyInPrecision(_first, _second, _matching)) {
            verdict.kind = Verdict::Kind::Differs;
            verdict.reason = fmt::format("the signal-to-noise ratio is only {}",
                                         formatDecibels(verdict.snr.value_or(-exactDecibels)));
        }
        return verdict;
    }

    const Model& _first;
    const Model& _second;
    const Matching& _matching;
    const Trial& _trial;
    CheckOptions _options;
    std::map<GraphId, GraphId> _counterparts;
    /// These are the nodes of the first model that the second has too.
    std::set<NodeId> _keptNodes;
};

} // namespace

Verdict compareResults(const Model& first, const Model& second, const Matching& matching, const Trial& trial) {
    return ResultComparer(first, second, matching, trial).run();
}

} // namespace gs::diff
