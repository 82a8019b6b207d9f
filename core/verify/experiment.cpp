#include "core/verify/experiment.h"

#include "core/base/words.h"
#include "core/ops/attributes.h"

#include <algorithm>

namespace gs {
namespace {

/// An error within this many times what jitter causes is put down to rounding.
constexpr double roundingMargin = 4;
/// One number may hardly move, by chance. So small results are jittered again, until this many numbers have been seen.
constexpr std::size_t noiseSamples = 16;

/// This gives the error of a program that is at fault. What Graphstep cannot do ends the whole experiment instead.
template <class Work>
auto captureFault(Work work) {
    auto result = capture(work);
    if (!result && result.error().kind != ErrorKind::BadInput)
        throw Failure(result.error());
    return result;
}

class Trials {
public:
    Trials(const Experiment& experiment, const CheckOptions& options, const Feed& feed,
           const Interpreter::Observer& observe)
        : _experiment(experiment), _options(options), _feed(feed), _observe(observe) {
        for (const Program::Instruction& instruction : experiment.before.instructions()) {
            const Node& node = *instruction.node;
            _hasCell |= info(node.op).family == Family::Recurrent;
            if (node.op == Op::LSTMCell && node.operands.size() > lstmCell::c)
                _cellClips[node.operands[lstmCell::c]] = get(node, attr::cellClip);
            _hasSpaceToBatch |= info(node.op).twin == Op::SpaceToBatchND;
            if (info(node.op).twin == Op::BatchToSpaceND && instruction.operands.size() > 1 && instruction.operands[1])
                noteBlock(experiment.before[instruction.operands[1]].constant);
        }
    }

    Verdict run() {
        const bool isDynamic = drawsAny([](const TensorType& type) { return type.shape && !isStatic(*type.shape); });
        const std::array<Draw, 4> sizes{{{1, _batch}, {1, 3 * _batch}, {1, 8, true}, {1, 32}}};
        std::optional<Verdict> verdict;
        int sizesCompared = 0;
        for (const Draw size : std::span(sizes).first(isDynamic ? sizes.size() : 1)) {
            const Verdict outcome = atEachMagnitude(size);
            verdict = verdict ? mergeVerdicts(*verdict, outcome) : outcome;
            if (outcome.isDifferent() || (outcome.agrees() && ++sizesCompared == 2))
                break;
        }
        return *verdict;
    }

private:
    /// A batch that is to be spread over blocks must hold whole ones.
    void noteBlock(const std::optional<Tensor>& block) {
        constexpr Dim mostRows = 1024;
        if (block && block->type.element == ElementType::Int32 && !_hasSpaceToBatch)
            for (const std::int32_t size : block->as<std::int32_t>())
                _batch = std::clamp<Dim>(_batch * size, 1, mostRows);
    }

    template <class Predicate>
    bool drawsAny(Predicate holds) const {
        return std::ranges::any_of(_experiment.before.inputs(), [&](Program::Register place) {
            const Program::Cell& input = _experiment.before[place];
            return !_feed.contains(input.id) && holds(input.value->type);
        });
    }

    /// Large inputs reach the far side of clamps, and small ones show a wrong bias.
    Verdict atEachMagnitude(Draw draw) {
        _largest = 0;
        Verdict verdict = trial(draw);
        // In a whole sequence, large inputs only bring chaos.
        if (verdict.isDifferent() || _experiment.precision == Precision::OfLargest ||
            !drawsAny([](auto&) { return true; }))
            return verdict;
        draw.spread = _hasCell ? 3 : static_cast<float>(std::clamp(24 / std::max(_largest, 1e-3), 4.0, 1e4));
        verdict = mergeVerdicts(std::move(verdict), trial(draw));
        const bool hasClip = std::ranges::any_of(_cellClips, [](const auto& entry) { return entry.second > 0; });
        if (verdict.isDifferent() || _experiment.precision == Precision::BitExact || (_hasCell && !hasClip))
            return verdict;
        // A cell's state passes its clip only if it is far beyond it, and the forget gate is not shut.
        draw.spread = 1.0F / 64;
        _overfillsCells = true;
        verdict = mergeVerdicts(std::move(verdict), trial(draw));
        _overfillsCells = false;
        return verdict;
    }

    std::vector<Tensor> inputsOf(const Program& program, Feed& drawn, Interpreter& interpreter, Draw draw) {
        std::vector<Tensor> inputs;
        for (const Program::Register place : program.inputs()) {
            const auto alias = _experiment.aliases.find(program[place].id);
            const bool isAliased = &program == &_experiment.after && alias != _experiment.aliases.end();
            const ValueId id = isAliased ? alias->second : program[place].id;
            Draw own = draw;
            if (const auto clip = _cellClips.find(id); clip != _cellClips.end() && (draw.spread > 1 || _overfillsCells))
                own.spread = std::clamp(clip->second, 6.0F, 1e6F) * (_overfillsCells ? 16 : 1);
            if (!drawn.contains(id))
                drawn[id] = _feed.contains(id) ? _feed.at(id)
                                               : drawTensor(interpreter, _random, program[place].value->type, own);
            inputs.push_back(drawn[id]);
        }
        return inputs;
    }

    Verdict compareOutputs(const std::vector<Tensor>& expected, const std::vector<Tensor>& actual) {
        Verdict verdict = Verdict::notChecked(expected.empty() ? "nothing reads the result"
                                                               : "the results hold no numbers to compare");
        for (std::size_t index = 0; index < expected.size(); ++index) {
            const Value& old = *_experiment.before[_experiment.before.outputs()[index]].value;
            const Value& now = *_experiment.after[_experiment.after.outputs()[index]].value;
            if (old.type.element != ElementType::Float32 && !old.quantization.sameMeaning(now.quantization))
                return Verdict::differs(fmt::format("{} has another scale or zero point", inQuotes(old.name)));
            if (compatible(old.type, expected[index].type) && !compatible(now.type, expected[index].type))
                return Verdict::differs(fmt::format("{} is {}, but is now declared as {}", inQuotes(old.name),
                                                    toString(expected[index].type), toString(now.type)));
            TensorComparison comparison = compare(old.name, expected[index], actual[index], _experiment.precision,
                                                  _options.tolerance.value_or(defaultTolerance));
            _largest = std::max(_largest, comparison.largest);
            verdict = mergeVerdicts(std::move(verdict), std::move(comparison.verdict));
        }
        return verdict;
    }

    /// How far rounding alone moves the results of `before` in the last of these invocations.
    double roundingNoise(const std::vector<std::vector<Tensor>>& history, const std::vector<Tensor>& expected,
                         std::uint64_t seed) const {
        Interpreter interpreter(_options.budget);
        interpreter.jitter(seed);
        std::vector<Tensor> moved;
        for (const std::vector<Tensor>& inputs : history) {
            if (_experiment.resetsBetweenInvocations)
                interpreter.resetVariables();
            moved = interpreter.invoke(_experiment.before, inputs);
        }
        double noise = 0;
        for (std::size_t index = 0; index < expected.size(); ++index)
            noise = std::max(noise, compare("", expected[index], moved[index], Precision::OfLargest, 0).verdict.error);
        return noise;
    }

    Verdict trial(Draw draw) {
        Interpreter original(_options.budget);
        Interpreter rewritten(_options.budget);
        std::vector<std::vector<Tensor>> history;
        std::vector<Tensor> states;
        for (const Experiment::Carried& state : _experiment.carried)
            states.push_back(rewritten.zeros(state.type));

        std::optional<Verdict> verdict;
        for (std::size_t invocation = 0; invocation < _experiment.invocations; ++invocation) {
            if (_experiment.resetsBetweenInvocations)
                for (Interpreter* interpreter : {&original, &rewritten})
                    interpreter->resetVariables();
            Feed drawn;
            history.push_back(inputsOf(_experiment.before, drawn, original, draw));
            const auto expected = captureFault([&] { return original.invoke(_experiment.before, history.back()); });
            if (!expected)
                return {Verdict::Kind::InputsDoNotFit, 0, "the original does not run: " + expected.error().message};
            for (std::size_t index = 0; index < states.size(); ++index)
                drawn[_experiment.carried[index].input] = states[index];
            const auto actual = captureFault([&] {
                return rewritten.invoke(_experiment.after, inputsOf(_experiment.after, drawn, rewritten, draw),
                                        invocation == 0 ? _observe : nullptr);
            });
            if (!actual)
                return Verdict::differs("it no longer runs: " + actual.error().message);
            states.assign(actual->end() - std::ssize(states), actual->end());

            Verdict outcome = compareOutputs(*expected, *actual);
            if (outcome.isDifferent())
                return explainDifference(std::move(outcome), history, *expected);
            verdict = verdict ? mergeVerdicts(*verdict, outcome) : outcome;
        }
        return *verdict;
    }

    Verdict explainDifference(Verdict verdict, const std::vector<std::vector<Tensor>>& history,
                              const std::vector<Tensor>& expected) const {
        if (verdict.difference && !_options.tolerance && _experiment.precision != Precision::BitExact) {
            const std::size_t numbers =
                std::max<std::size_t>(verdict.difference->before.data.size() / sizeof(float), 1);
            double noise = 0;
            for (std::size_t draw = 0; draw * numbers < noiseSamples; ++draw)
                noise = std::max(noise,
                                 captureFault([&] { return roundingNoise(history, expected, draw + 1); }).value_or(0));
            if (verdict.error <= roundingMargin * noise)
                return Verdict::notChecked(
                    fmt::format("the results are {:.1e} apart, but rounding alone moves the original by {:.1e}",
                                verdict.error, noise));
        }
        if (verdict.difference) {
            Difference difference = *verdict.difference;
            for (std::size_t index = 0; const Program::Register place : _experiment.before.inputs())
                difference.inputs[_experiment.before[place].id] = history.back()[index++];
            verdict.difference = share(std::move(difference));
        }
        if (history.size() > 1)
            verdict.reason += fmt::format(", in invocation {}", history.size());
        return verdict;
    }

    const Experiment& _experiment;
    const CheckOptions& _options;
    const Feed& _feed;
    const Interpreter::Observer& _observe;
    Random _random{0};
    std::map<ValueId, float> _cellClips;
    bool _hasCell = false;
    bool _hasSpaceToBatch = false;
    bool _overfillsCells = false;
    Dim _batch = 1;
    double _largest = 0;
};

} // namespace

Verdict Experiment::run(const CheckOptions& options, const Feed& feed,
                        const Interpreter::Observer& observeAfter) const {
    const Result<Verdict> verdict = capture([&] { return Trials(*this, options, feed, observeAfter).run(); });
    return verdict ? *verdict : Verdict::notChecked(verdict.error().message);
}

} // namespace gs
