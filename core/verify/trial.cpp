#include "core/verify/trial.h"

#include "core/base/parallel.h"
#include "core/base/words.h"
#include "core/verify/sample_wise.h"

#include <algorithm>

namespace gs {
namespace {

/// An error within this many times what jitter causes is put down to rounding.
constexpr double roundingMargin = 4;
/// One number may hardly move, by chance. So small results are jittered again, until this many numbers have been seen.
constexpr std::size_t noiseSamples = 16;

/// This gives the error of a program that is at fault. What Graphstep cannot do ends the whole trial instead.
template <class T>
Result<T> faultIn(Result<T> result) {
    if (!result && result.error().kind != ErrorKind::BadInput)
        throw Failure(result.error());
    return result;
}

/// Handing a run to another core takes longer than a small one does.
bool isWorthAnotherCore(const Program& program, std::span<const Tensor> inputs) {
    constexpr std::size_t bytesPerOperator = 1024;
    std::size_t bytes = program.instructions().size() * bytesPerOperator;
    for (const Tensor& input : inputs)
        bytes += input.data.size();
    for (const Program::Cell& cell : program.cells())
        bytes += cell.constant ? cell.constant->data.size() : 0;
    return bytes > 128 * bytesPerOperator;
}

} // namespace

Trial::Trial(const Experiment& experiment, const CheckOptions& options, const Feed& feed, Setting setting)
    : _experiment(experiment), _options(options), _feed(feed), _setting(std::move(setting)) {}

Verdict Trial::run(Random& random) {
    SampleWiseInterpreter original(_experiment.before, _experiment.batched, _options.budget);
    Interpreter rewritten(_options.budget);
    Tensors states;
    for (const Experiment::Carried& state : _experiment.carried)
        states.push_back(rewritten.zeros(state.type));

    std::optional<Verdict> verdict;
    for (std::size_t invocation = 0; invocation < _setting.invocations; ++invocation) {
        if (_experiment.resetsBetweenInvocations) {
            original.resetVariables();
            rewritten.resetVariables();
        }
        Feed drawn;
        _history.push_back(inputsOf(_experiment.before, drawn, original.first(), random));
        for (std::size_t index = 0; index < states.size(); ++index)
            drawn[_experiment.carried[index].input] = states[index];
        const Tensors inputs = inputsOf(_experiment.after, drawn, rewritten, random);
        const Interpreter::Observer observe = invocation == 0 ? _setting.observeAfter : nullptr;

        Result<void> ran;
        Result<Tensors> actual;
        const auto runOriginal = [&] { ran = capture([&] { original.invoke(_history.back()); }); };
        const auto runRewritten = [&] {
            actual = capture([&] { return rewritten.invoke(_experiment.after, inputs, observe); });
        };
        if (isWorthAnotherCore(_experiment.after, inputs)) {
            runSideBySide(runOriginal, runRewritten);
        } else {
            runOriginal();
            runRewritten();
        }
        if (!faultIn(ran))
            return {Verdict::Kind::InputsDoNotFit, 0, "the original does not run: " + ran.error().message};
        if (!faultIn(actual))
            return Verdict::differs("it no longer runs: " + actual.error().message);
        states.assign(actual->end() - std::ssize(states), actual->end());
        _work = std::max({_work, original.spent(), rewritten.spent()});

        const Tensors expected = original.resultsLike(*actual);
        Verdict outcome = compareOutputs(expected, *actual);
        if (outcome.isDifferent())
            return explainDifference(std::move(outcome), expected);
        verdict = verdict ? mergeVerdicts(*verdict, outcome) : outcome;
    }
    return *verdict;
}

Trial::Tensors Trial::inputsOf(const Program& program, Feed& drawn, Interpreter& interpreter, Random& random) {
    Tensors inputs;
    for (const Program::Register place : program.inputs()) {
        const auto alias = _experiment.aliases.find(program[place].id);
        const bool isAliased = &program == &_experiment.after && alias != _experiment.aliases.end();
        const ValueId id = isAliased ? alias->second : program[place].id;
        if (!drawn.contains(id) && _feed.contains(id)) {
            drawn[id] = _feed.at(id);
        } else if (!drawn.contains(id)) {
            Draw draw = _setting.draw;
            if (_setting.spreads.contains(id))
                draw.spread = _setting.spreads.at(id);
            drawn[id] = drawTensor(interpreter, random, _experiment.drawnTypeOf(program[place]), draw);
            _smallestInput = std::min(_smallestInput, std::max<std::size_t>(drawn[id].count(), 1));
        }
        inputs.push_back(drawn[id]);
    }
    return inputs;
}

Verdict Trial::compareOutput(std::size_t index, const Tensor& expected, const Tensor& actual) {
    const Value& old = *_experiment.before[_experiment.before.outputs()[index]].value;
    const Value& now = *_experiment.after[_experiment.after.outputs()[index]].value;
    if (old.type.element != ElementType::Float32 && !old.quantization.sameMeaning(now.quantization))
        return Verdict::differs(fmt::format("{} has another scale or zero point", inQuotes(old.name)));
    const bool isAsDeclared = compatible(old.type, expected.type) || !_experiment.batched.empty();
    if (isAsDeclared && !compatible(now.type, expected.type))
        return Verdict::differs(fmt::format("{} is {}, but is now declared as {}", inQuotes(old.name),
                                            toString(expected.type), toString(now.type)));
    TensorComparison comparison =
        compare(old.name, expected, actual, _experiment.precision, _options.tolerance.value_or(defaultTolerance));
    _largest = std::max(_largest, comparison.largest);
    return std::move(comparison.verdict);
}

Verdict Trial::compareOutputs(const Tensors& expected, const Tensors& actual) {
    if (expected.empty())
        return Verdict::notChecked("nothing reads the result");
    // An empty result says nothing of one beside it that holds no numbers, and so counts only if all are empty.
    std::optional<Verdict> ofEmpty;
    std::optional<Verdict> ofOthers;
    for (std::size_t index = 0; index < expected.size(); ++index) {
        Verdict verdict = compareOutput(index, expected[index], actual[index]);
        std::optional<Verdict>& merged = verdict.kind == Verdict::Kind::Same ? ofEmpty : ofOthers;
        merged = merged ? mergeVerdicts(std::move(*merged), std::move(verdict)) : std::move(verdict);
    }
    return ofOthers ? *ofOthers : *ofEmpty;
}

/// The result says how far rounding alone moves the original's results in the last invocation.
double Trial::measureNoise(const Tensors& expected, std::uint64_t seed) const {
    SampleWiseInterpreter interpreter(_experiment.before, _experiment.batched, _options.budget);
    interpreter.jitter(seed, _setting.jitter);
    for (const Tensors& inputs : _history) {
        if (_experiment.resetsBetweenInvocations)
            interpreter.resetVariables();
        interpreter.invoke(inputs);
    }
    const Tensors moved = interpreter.resultsLike(expected);
    double noise = 0;
    for (std::size_t index = 0; index < expected.size(); ++index)
        noise = std::max(noise, compare("", expected[index], moved[index], _experiment.precision, 0).verdict.error);
    return noise;
}

std::optional<double> Trial::findNoiseThatExplains(const Verdict& verdict, const Tensors& expected) const {
    if (!verdict.difference || !_setting.allowsForRounding || _experiment.precision == Precision::BitExact)
        return std::nullopt;
    // At an edge, the one number that matters crosses over only in every other run.
    const bool isAtEdge = _setting.jitter == Interpreter::Jitter::ResultsOnly;
    const std::size_t numbersPerRun = isAtEdge ? 1 : std::max<std::size_t>(verdict.difference->before.count(), 1);
    for (std::size_t run = 0; run * numbersPerRun < noiseSamples; ++run) {
        const double noise = faultIn(capture([&] { return measureNoise(expected, run + 1); })).value_or(0);
        if (verdict.error <= roundingMargin * noise && noise > 0)
            return noise;
    }
    return std::nullopt;
}

Verdict Trial::explainDifference(Verdict verdict, const Tensors& expected) const {
    if (const std::optional<double> noise = findNoiseThatExplains(verdict, expected))
        return Verdict::notChecked(fmt::format(
            "the results are {:.1e} apart, but rounding alone moves the original by {:.1e}", verdict.error, *noise));
    if (verdict.difference) {
        Difference difference = *verdict.difference;
        for (std::size_t index = 0; const Program::Register place : _experiment.before.inputs())
            difference.inputs[_experiment.before[place].id] = _history.back()[index++];
        verdict.difference = share(std::move(difference));
    }
    if (_history.size() > 1)
        verdict.reason += fmt::format(", in invocation {}", _history.size());
    return verdict;
}

} // namespace gs
