// An experiment first tries plain random inputs, and then hunts for a counterexample with inputs that are aimed.
#include "core/verify/experiment.h"

#include "core/ops/attributes.h"
#include "core/verify/landmarks.h"
#include "core/verify/trial.h"

#include <algorithm>

namespace gs {
namespace {

/// Beyond the draws that every hunt makes, it goes on for this much work. That is about a hundred trials of one
/// element.
constexpr double huntingAllowance = 4e7;
/// A hunt scatters the landmarks over at least this many elements of each input.
constexpr std::size_t scatteredElements = 64;

class Investigation {
public:
    Investigation(const Experiment& experiment, const CheckOptions& options, const Feed& feed,
                  const Interpreter::Observer& observe)
        : _experiment(experiment), _options(options), _feed(feed), _observe(observe),
          _landmarks(std::array{&experiment.before, &experiment.after}) {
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
        for (const Draw& size : std::span(sizes).first(isDynamic ? sizes.size() : 1)) {
            Verdict outcome = tryEachMagnitude(size);
            if (sizesCompared == 0 && isWorthHunting(outcome))
                outcome = hunt(size, std::move(outcome));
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
            return !_feed.contains(input.id) && holds(_experiment.drawnTypeOf(input));
        });
    }

    bool drawsAnything() const {
        return drawsAny([](const TensorType& /*type*/) { return true; });
    }

    /// The state of each cell is drawn at `clips` times its clip.
    Verdict tryPlain(const Draw& draw, float clips = 0) {
        Trial::Setting setting{.draw = draw,
                               .invocations = _experiment.invocations,
                               .allowsForRounding = !_options.tolerance,
                               .observeAfter = _observe};
        if (clips > 0)
            for (const auto& [state, clip] : _cellClips)
                setting.spreads[state] = std::clamp(clip, 6.0F, 1e6F) * clips;
        Trial trial(_experiment, _options, _feed, std::move(setting));
        Verdict verdict = trial.run(_random);
        _largestResult = trial.largestResult();
        _work = trial.workPerInvocation();
        _smallestInput = trial.smallestInput();
        return verdict;
    }

    /// Large inputs reach the far side of clamps, and small ones show a wrong bias.
    Verdict tryEachMagnitude(Draw draw) {
        Verdict verdict = tryPlain(draw);
        // In a whole sequence, large inputs bring chaos, so they are left to the hunt.
        if (verdict.isDifferent() || _experiment.precision == Precision::OfLargest || !drawsAnything() ||
            !_options.triesExtremes)
            return verdict;
        draw.spread = _hasCell ? 3 : static_cast<float>(std::clamp(24 / std::max(_largestResult, 1e-3), 4.0, 1e4));
        verdict = mergeVerdicts(std::move(verdict), tryPlain(draw, 1));
        const bool hasClip = std::ranges::any_of(_cellClips, [](const auto& entry) { return entry.second > 0; });
        if (verdict.isDifferent() || _experiment.precision == Precision::BitExact || (_hasCell && !hasClip))
            return verdict;
        // A cell's state passes its clip only if it is far beyond it, and the forget gate is not shut.
        draw.spread = 1.0F / 64;
        return mergeVerdicts(std::move(verdict), tryPlain(draw, 16));
    }

    /// Random floats all differ, so they show any fault in moving them.
    bool isWorthHunting(const Verdict& plain) const {
        if (plain.isDifferent() || _work == 0 || !_options.triesExtremes)
            return false;
        if (_experiment.precision == Precision::BitExact)
            return drawsAny([](const TensorType& type) { return type.element != ElementType::Float32; });
        return drawsAnything();
    }

    struct Hunt {
        /// The draws that promise most come first.
        std::vector<Draw> draws;
        /// This many of them are made whatever they cost.
        std::size_t required = 0;
    };

    Hunt planHunt(const Draw& size) const {
        Hunt plan;
        const auto add = [&](Draw::Aim aim, double spread = 1, std::size_t first = 0) {
            plan.draws.push_back(
                {static_cast<float>(spread), size.dynamicSize, size.isUneven, aim, &_landmarks, first});
        };
        const double threshold = _landmarks.farthestThreshold();
        const double farSpread = 8 * std::max(threshold, 2.0);
        add(Draw::Aim::ScatteredLandmarks);
        if (_experiment.precision == Precision::OfLargest || threshold > 6)
            add(Draw::Aim::Anywhere, farSpread);
        plan.required = plan.draws.size();
        // A sequence has a cell for each timestep, and all of them are made alike.
        if (_hasCell)
            return plan;

        add(Draw::Aim::Zeros);
        add(Draw::Aim::EndsOfRange);
        add(Draw::Aim::Anywhere, 1024 * std::max(threshold, 1.0));
        add(Draw::Aim::Anywhere, 1.0 / 4096);
        const std::size_t landmarks = _landmarks.elementsAround(ElementType::Float32).size() / sizeof(float);
        for (std::size_t first = 0; first < std::max(landmarks, scatteredElements); first += _smallestInput) {
            if (first < landmarks)
                add(Draw::Aim::LandmarksInOrder, 1, first);
            if (first == 0 || first >= scatteredElements)
                continue;
            // Few elements may all have missed, so the earlier kinds of draw come round again.
            if (const std::size_t round = first / _smallestInput; round % 4 == 0)
                add(Draw::Aim::EndsOfRange);
            else if (round % 2 == 1)
                add(Draw::Aim::Anywhere, farSpread);
            else
                add(Draw::Aim::ScatteredLandmarks);
        }
        return plan;
    }

    /// Aimed inputs may be no indices or sizes that the original takes, or may make it run for ever. Such a trial, like
    /// one that rounding spoils, just does not count.
    Verdict hunt(const Draw& size, Verdict verdict) {
        CheckOptions options = _options;
        options.budget.work = std::min(options.budget.work, 4 * _work + huntingAllowance);
        const Interpreter::Jitter jitter =
            _landmarks.hasJumps() ? Interpreter::Jitter::ResultsOnly : Interpreter::Jitter::InputsToo;
        const Hunt plan = planHunt(size);
        const std::size_t affordable =
            std::max(plan.required, static_cast<std::size_t>(huntingAllowance / (2 * _work)));

        for (const Draw& draw : std::span(plan.draws).first(std::min(plan.draws.size(), affordable))) {
            Trial trial(_experiment, options, _feed, {.draw = draw, .jitter = jitter});
            const Result<Verdict> outcome = capture([&] { return trial.run(_random); });
            if (options.budget.stop.stop_requested())
                failUnsupported("the check was cancelled");
            if (outcome && outcome->isDifferent())
                return *outcome;
            // What rounding has left open on plain inputs stays open, even if zeros give the same results.
            if (outcome && outcome->agrees() && verdict.kind != Verdict::Kind::NotChecked)
                verdict = mergeVerdicts(std::move(verdict), *outcome);
        }
        return verdict;
    }

    const Experiment& _experiment;
    const CheckOptions& _options;
    const Feed& _feed;
    const Interpreter::Observer& _observe;
    Landmarks _landmarks;
    Random _random{0};
    std::map<ValueId, float> _cellClips;
    bool _hasCell = false;
    bool _hasSpaceToBatch = false;
    Dim _batch = 1;
    // These three are from the last plain trial. There was no work if that did not run.
    double _largestResult = 0;
    double _work = 0;
    std::size_t _smallestInput = 1;
};

bool keepsState(const Program& outer) {
    const auto isState = [](const Program::Cell& cell) {
        return cell.value->isVariable || cell.value->type.element == ElementType::Resource;
    };
    return std::ranges::any_of(outer.withBodies(),
                               [&](const Program* program) { return std::ranges::any_of(program->cells(), isState); });
}

} // namespace

const TensorType& Experiment::drawnTypeOf(const Program::Cell& input) const {
    const auto alias = aliases.find(input.id);
    const auto drawn = drawnTypes.find(alias == aliases.end() ? input.id : alias->second);
    return drawn == drawnTypes.end() ? input.value->type : drawn->second;
}

bool Experiment::hasState() const {
    return !carried.empty() || keepsState(before) || keepsState(after);
}

Verdict Experiment::run(const CheckOptions& options, const Feed& feed,
                        const Interpreter::Observer& observeAfter) const {
    const Result<Verdict> verdict = capture([&] { return Investigation(*this, options, feed, observeAfter).run(); });
    return verdict ? *verdict : Verdict::notChecked(verdict.error().message);
}

} // namespace gs
