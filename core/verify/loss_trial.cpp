#include "core/verify/loss_trial.h"

#include "core/base/words.h"
#include "core/data/real_values.h"
#include "core/ir/elements.h"
#include "core/ops/op.h"

#include <algorithm>
#include <cmath>

namespace gs {
namespace {

constexpr std::size_t invocationsOfLossTrial = 3;
/// Noise up to this part of a result's range is what eight bits and a few roundings leave, however faint the signal.
constexpr double partOfRangeForRounding = 1.0 / 64;

/// The result is the grid of the output itself, or of what the program dequantizes it from.
std::optional<Grid> gridOfOutput(const Program& program, std::size_t index) {
    const Program::Register output = program.outputs()[index];
    for (const Program::Instruction& instruction : program.instructions())
        if (instruction.node->op == Op::Dequantize && instruction.results == std::vector{output} &&
            instruction.operands.size() == 1)
            return Grid::of(*program[instruction.operands[0]].value);
    return Grid::of(*program[output].value);
}

Tensor clampedTo(const Tensor& reals, float least, float most) {
    Floats clamped(reals.count());
    std::ranges::transform(reals.as<float>(), clamped.begin(),
                           [&](float real) { return std::clamp(real, least, most); });
    return {reals.type, Bytes::from(std::move(clamped))};
}

class LossTrial {
public:
    LossTrial(const Experiment& experiment, const Fidelity& fidelity, Clipping clipping, const Budget& budget,
              const Feed& feed)
        : _experiment(experiment), _fidelity(fidelity), _clipping(clipping), _feed(feed), _original(budget),
          _rewritten(budget), _results(experiment.before.outputs().size()) {}

    Verdict run(const Interpreter::Observer& observeAfter) {
        if (_results.empty())
            return Verdict::notChecked("nothing reads the result");
        Feed states;
        for (const Experiment::Carried& state : _experiment.carried)
            states[state.input] = _rewritten.zeros(state.type);

        const std::size_t invocations = _feed.empty() || _experiment.hasState() ? invocationsOfLossTrial : 1;
        for (std::size_t invocation = 0; invocation < invocations; ++invocation) {
            if (_experiment.resetsBetweenInvocations) {
                _original.resetVariables();
                _rewritten.resetVariables();
            }
            Feed given = states;
            const std::vector<Tensor> inputs = inputsOf(_experiment.before, given);
            const Result<std::vector<Tensor>> expected =
                capture([&] { return _original.invoke(_experiment.before, inputs); });
            if (!expected)
                return Verdict::notChecked("the original does not run: " + expected.error().message);
            const Result<std::vector<Tensor>> actual = capture([&] {
                return _rewritten.invoke(_experiment.after, inputsOf(_experiment.after, given),
                                         invocation == 0 ? observeAfter : nullptr);
            });
            if (!actual && actual.error().kind != ErrorKind::BadInput)
                return Verdict::notChecked(actual.error().message);
            if (!actual)
                return Verdict::differs("it no longer runs: " + actual.error().message);

            for (std::size_t index = 0; index < _results.size(); ++index)
                add(index, (*expected)[index], (*actual)[index]);
            for (std::size_t index = _results.size(); const Experiment::Carried& state : _experiment.carried)
                states[state.input] = (*actual)[index++];
        }
        return conclude();
    }

private:
    /// These are the figures of one result, over all invocations.
    struct Figures {
        Energies energies;
        double elements = 0;
        /// This is the width of the range, if either side has a grid.
        double range = 0;
        /// This is the greatest distance in steps, if both sides have the same grid.
        std::optional<double> steps;
    };

    ValueId idInOriginal(const Program& program, Program::Register place) const {
        const auto alias = _experiment.aliases.find(program[place].id);
        return &program == &_experiment.after && alias != _experiment.aliases.end() ? alias->second : program[place].id;
    }

    /// An input is rounded and clipped once, as the original stores it.
    Tensor findInput(const Program& program, Program::Register place) {
        const ValueId id = idInOriginal(program, place);
        const Value* stored = &storageOfInput(program, place);
        const Value* twin = nullptr;
        for (const Program::Register other : _experiment.after.inputs())
            if (idInOriginal(_experiment.after, other) == id)
                twin = &storageOfInput(_experiment.after, other);

        if (!_feed.contains(id))
            return drawLikely(_original, _random, twin && !Grid::of(*stored) ? *twin : *stored);
        return convertFor(*stored, _feed.at(id)).tensor;
    }

    std::vector<Tensor> inputsOf(const Program& program, Feed& given) {
        std::vector<Tensor> inputs;
        for (const Program::Register place : program.inputs()) {
            const ValueId id = idInOriginal(program, place);
            if (!given.contains(id))
                given[id] = findInput(program, place);
            inputs.push_back(convertFor(*program[place].value, given[id]).tensor);
        }
        return inputs;
    }

    void add(std::size_t index, const Tensor& expected, const Tensor& actual) {
        if (!holdsNumbers(expected.type.element) || !holdsNumbers(actual.type.element))
            failUnsupported("the results hold no numbers to compare");
        const std::optional<Grid> oldGrid = gridOfOutput(_experiment.before, index);
        const std::optional<Grid> newGrid = gridOfOutput(_experiment.after, index);
        Tensor before = asFloats(expected);
        Tensor after = asFloats(actual);

        // To be rid of the original's saturation is no loss. But a range that ends at zero may stand for a Relu.
        constexpr float open = std::numeric_limits<float>::infinity();
        if (oldGrid && _fidelity.isLossy())
            after = clampedTo(after, oldGrid->leastReal() < 0 ? oldGrid->leastReal() : -open, oldGrid->mostReal());
        // Ranges are made for real data, and made-up inputs go past them.
        const bool mayClip = _clipping == Clipping::IsMeant || _feed.empty() ||
                             std::ranges::any_of(before.as<float>(), [](float real) { return std::isinf(real); });
        if (newGrid && mayClip && _fidelity.isLossy())
            before = clampedTo(before, newGrid->leastReal(), newGrid->mostReal());

        Figures& figures = _results[index];
        figures.energies.add(before.as<float>(), after.as<float>());
        figures.elements += static_cast<double>(before.count());
        if (before.shape() != after.shape())
            figures.energies.noise = std::numeric_limits<double>::infinity();
        for (const std::optional<Grid>& grid : {oldGrid, newGrid})
            if (grid)
                figures.range = std::max<double>(figures.range, grid->mostReal() - grid->leastReal());
        if (oldGrid && oldGrid == newGrid && before.shape() == after.shape())
            for (std::size_t element = 0; element < before.count(); ++element)
                figures.steps = std::max<double>(
                    figures.steps.value_or(0),
                    std::round(std::abs(before.as<float>()[element] - after.as<float>()[element]) / oldGrid->scale));
    }

    bool losesTooMuch(const Figures& figures) const {
        if (!_fidelity.isLossy())
            return figures.energies.noise != 0;
        const double noise = std::sqrt(figures.energies.noise / std::max(figures.elements, 1.0));
        return figures.energies.decibels() < _fidelity.leastSnr && !(noise <= figures.range * partOfRangeForRounding);
    }

    Verdict conclude() const {
        const auto worst = std::ranges::max_element(_results, {}, [&](const Figures& figures) {
            return std::pair(losesTooMuch(figures), -figures.energies.decibels());
        });
        const double decibels = worst->energies.decibels();
        const Program::Register place = _experiment.before.outputs()[worst - _results.begin()];
        if (losesTooMuch(*worst)) {
            Verdict verdict =
                Verdict::differs(fmt::format("{} keeps a signal-to-noise ratio of only {}, where the rule allows {}",
                                             inQuotes(_experiment.before[place].value->name), formatDecibels(decibels),
                                             _fidelity.isLossy() ? formatDecibels(_fidelity.leastSnr) : "no loss"));
            verdict.snr = decibels;
            return verdict;
        }
        if (!_fidelity.isLossy())
            return {Verdict::Kind::Agrees};

        Verdict verdict{Verdict::Kind::Approximates, decibels < exactDecibels ? std::pow(10.0, -decibels / 20) : 0};
        verdict.snr = decibels;
        if (worst->steps > 0)
            verdict.reason = fmt::format("at most {} of its scale off",
                                         formatCount(static_cast<std::size_t>(*worst->steps), "step"));
        return verdict;
    }

    const Experiment& _experiment;
    const Fidelity& _fidelity;
    Clipping _clipping;
    const Feed& _feed;
    Interpreter _original;
    Interpreter _rewritten;
    Random _random{0};
    std::vector<Figures> _results;
};

} // namespace

bool isFiniteThroughout(const Feed& sample) {
    return std::ranges::all_of(sample, [](const auto& entry) {
        const Tensor& array = entry.second;
        const auto isFinite = [](float number) { return std::isfinite(number); };
        return !isFloat(array.type.element) || std::ranges::all_of(Tensor(asFloats(array)).as<float>(), isFinite);
    });
}

const Value& storageOfInput(const Program& program, Program::Register input) {
    for (const Program::Instruction& instruction : program.instructions())
        if (instruction.node->op == Op::Quantize && !Grid::of(*program[input].value) &&
            instruction.operands == std::vector{input} && instruction.results.size() == 1)
            return *program[instruction.results[0]].value;
    return *program[input].value;
}

Verdict measureLoss(const Experiment& experiment, const Fidelity& fidelity, Clipping clipping, const Budget& budget,
                    const Feed& feed, const Interpreter::Observer& observeAfter) {
    if (!isFiniteThroughout(feed))
        return Verdict::notChecked("the data gives it NaN or an infinity");
    const Result<Verdict> verdict =
        capture([&] { return LossTrial(experiment, fidelity, clipping, budget, feed).run(observeAfter); });
    return verdict ? *verdict : Verdict::notChecked(verdict.error().message);
}

} // namespace gs
