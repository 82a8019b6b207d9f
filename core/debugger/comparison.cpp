#include "core/debugger/comparison.h"

#include "core/diff/bridge.h"
#include "core/diff/results.h"

namespace gs {

Comparer::Comparer(const Model& first, const Model& second)
    : _first(first), _second(second), _matching(diff::match(first, second)) {}

std::vector<diff::Distinction> Comparer::findDistinctions() const {
    return diff::distinctions(_first, _second, _matching);
}

Verdict Comparer::compareResults(const RunOptions& options, SampleProgress progress) const {
    if (!options.verifies)
        return Verdict::checksTurnedOff();
    const Resets resets = options.state == State::Reset ? Resets::Yes : Resets::No;
    const diff::Trial trial{resets, options.checkOptions(), options.workloadFor(_first, std::move(progress)),
                            options.leastSnr.has_value()};
    return diff::compareResults(_first, _second, _matching, trial);
}

Comparison Comparer::makeComparison(std::string otherName, Verdict verdict) const {
    diff::Bridge bridge = diff::bridge(_first, _second, _matching);
    std::vector<diff::Distinction> distinctions = findDistinctions();
    for (diff::Distinction& distinction : distinctions)
        if (distinction.second)
            distinction.second = bridge.nodes.at(distinction.second);

    if (verdict.measurements) {
        Measurements bridged = *verdict.measurements;
        for (TensorLoss& tensor : bridged.tensors)
            if (tensor.node)
                tensor.node = bridge.nodes.at(tensor.node);
        verdict.measurements = share(std::move(bridged));
    }
    return {std::move(otherName), std::move(bridge.patch), std::move(distinctions), std::move(verdict)};
}

} // namespace gs
