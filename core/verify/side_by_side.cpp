#include "core/verify/side_by_side.h"

#include "core/base/words.h"
#include "core/formats/disk.h"
#include "core/ir/elements.h"
#include "core/verify/loss_meter.h"
#include "core/verify/loss_trial.h"
#include "core/verify/stream_run.h"

#include <algorithm>

namespace gs {
namespace {

/// Comparing every tensor costs several runs, and its figures settle soon.
constexpr std::size_t mostSamplesByTensor = 64;
/// Made-up samples go on while they are cheap.
constexpr std::size_t mostMadeUpSamples = 16;
constexpr double workForMadeUpSamples = 2e9;
constexpr std::size_t mostSamplesJudged = 64;

/// This gives the best class of each row of scores. A result of plain integers has the classes themselves.
std::vector<Dim> classesIn(const Tensor& result) {
    const Tensor reals = asFloats(result);
    const auto scores = reals.as<float>();
    const bool holdsClasses = !isFloat(result.type.element) && result.quantization().scale.empty();
    const std::size_t width =
        holdsClasses || result.shape().empty() ? 1 : static_cast<std::size_t>(result.shape().back());
    std::vector<Dim> classes;
    for (std::size_t start = 0; start < scores.size(); start += width) {
        const auto row = scores.subspan(start, width);
        // A single score is the chance of class 1.
        if (width == 1)
            classes.push_back(holdsClasses ? std::llround(row[0]) : Dim{row[0] > 0.5F});
        else
            classes.push_back(std::ranges::max_element(row) - row.begin());
    }
    return classes;
}

/// A classifier gives one row of scores for each entry of its batch.
bool looksLikeScores(const Tensor& result) {
    const Shape& shape = result.shape();
    const bool hasRealValues = isFloat(result.type.element) || !result.quantization().scale.empty();
    return hasRealValues && !shape.empty() && shape.back() > 1 &&
           std::cmp_equal(result.count(), (shape.size() == 1 ? 1 : shape.front()) * shape.back());
}

class SideBySide {
public:
    SideBySide(const Pairing& pairing, const Workload& workload, const CheckOptions& options, const SampleJudge& judge,
               Samples samples)
        : _pairing(pairing), _workload(workload), _options(options), _judge(judge), _samples(samples),
          _part(runnablePartOf(pairing)), _original(pairing.first, pairing.firstGraph, _part.first, options.budget),
          _other(pairing.second, pairing.secondGraph, _part.second, options.budget),
          _meter(pairing, _part.second, options.budget), _outputs(_part.second.outputs().size()) {
        if (_outputs.empty())
            failUnsupported("{}", _part.obstacle.empty() ? "the models have no output in common" : _part.obstacle);
        for (const Program::Register place : _part.second.inputs())
            if (const ValueId counterpart = pairing.valueInFirst(_part.second[place].id))
                _twinInputs[counterpart] = _part.second[place].value.get();
        if (!workload.files.labels.empty())
            _labels = readLabels(workload.files.labels);
    }

    Verdict run() {
        std::optional<SampleStream> stream;
        if (!_workload.files.inputs.empty())
            stream.emplace(_pairing.first, _workload.files);
        std::size_t count = stream ? stream->count() : 1;
        for (; _measurements.samples < count; ++_measurements.samples) {
            if (_workload.progress && count > 1 && _workload.isReal())
                _workload.progress(_measurements.samples, count);
            SampleStream::Sample sample = stream ? stream->next() : SampleStream::Sample{_workload.feed};
            const bool isLastChance = !_verdict && _measurements.samples + 1 == count;
            if (!isLastChance && !isFiniteThroughout(sample.arrays) && onlySecondRoundsInputs())
                continue;
            const double work = runSample(std::move(sample));
            if (!_workload.isReal())
                count = std::clamp<std::size_t>(static_cast<std::size_t>(workForMadeUpSamples / work),
                                                _verdict->holds() && !_judge ? 2 : 1, mostMadeUpSamples);
        }
        return conclude();
    }

private:
    using Tensors = std::vector<Tensor>;

    bool onlySecondRoundsInputs() const {
        const auto rounds = [](const Program& program) {
            return std::ranges::any_of(program.inputs(), [&](Program::Register input) {
                return Grid::of(storageOfInput(program, input)).has_value();
            });
        };
        return rounds(_part.second) && !rounds(_part.first);
    }

    /// A made-up input lies on the grid of whichever model has one, so that none of it is clipped.
    Tensor makeUp(Program::Register place) {
        const Program::Cell& input = _part.first[place];
        const Value* twin = _twinInputs.contains(input.id) ? _twinInputs.at(input.id) : nullptr;
        Value narrower = twin && Grid::of(*twin) && !Grid::of(*input.value) ? *twin : *input.value;
        // A Quantize behind a float input shows the range for which the model is made.
        if (!_judge && !Grid::of(narrower))
            narrower = storageOfInput(_part.first, place);
        narrower.type.shape = mostPrecise(input.value->type.shape, twin ? twin->type.shape : std::nullopt);
        Interpreter interpreter(_options.budget);
        if (!_verdict || !_verdict->holds())
            return drawLikely(interpreter, _random, narrower);

        // While the models agree, the whole range is searched for a difference.
        Tensor drawn = drawTensor(interpreter, _random, narrower.type, {});
        drawn.scales = scalesOf(narrower);
        return drawn;
    }

    /// The result is the work that it took.
    double runSample(SampleStream::Sample sample) {
        if (_samples == Samples::Apart) {
            _original.restart();
            _other.restart();
        }
        Feed feed;
        for (const Program::Register place : _part.first.inputs()) {
            const Program::Cell& input = _part.first[place];
            // An exact check gains by a state that is made up. A loss would be overstated by it.
            if (!sample.arrays.contains(input.id) && (_judge || !_original.carries(input.id)))
                sample.arrays[input.id] = makeUp(place);
            if (sample.arrays.contains(input.id))
                feed[input.id] = convertFor(*input.value, sample.arrays[input.id]).tensor;
        }

        Feed ofFirst;
        Feed ofSecond;
        const auto keepIn = [&](Feed& tensors) -> Interpreter::Observer {
            if (_measurements.samples >= mostSamplesByTensor)
                return nullptr;
            return [&tensors](ValueId id, const Tensor& tensor) { tensors[id] = tensor; };
        };
        const Feed secondInputs = inputsOfSecond(sample.arrays, feed);
        const Tensors expected = _original.invoke(feed, keepIn(ofFirst));
        const Tensors actual = _other.invoke(secondInputs, keepIn(ofSecond));
        if (!ofFirst.empty())
            _meter.add(ofFirst, ofSecond);
        compareOutputs(expected, actual, feed, sample.origin);
        countTopOne(expected[0], actual[0]);
        return _original.spent() + _other.spent();
    }

    /// Real values go to the second model as the user gave them, and not as the first model stores them. An input
    /// without a counterpart is left out: it is a state that the first model keeps inside, or one that it does not
    /// read.
    Feed inputsOfSecond(const Feed& arrays, const Feed& ofFirst) const {
        Feed inputs;
        for (const Program::Register place : _part.second.inputs()) {
            const Program::Cell& input = _part.second[place];
            const ValueId counterpart = _pairing.valueInFirst(input.id);
            if (!arrays.contains(counterpart))
                continue;
            const bool isReal = isFloat(arrays.at(counterpart).type.element) || !ofFirst.contains(counterpart);
            inputs[input.id] = (isReal ? arrays : ofFirst).at(counterpart);
            if (!refines(inputs[input.id].shape(), input.value->type.shape))
                failUnsupported("the models take other shapes of input");
        }
        return inputs;
    }

    void compareOutputs(const Tensors& expected, const Tensors& actual, const Feed& feed, const std::string& origin) {
        for (std::size_t index = 0; index < expected.size(); ++index) {
            const std::string& name = _part.first[_part.first.outputs()[index]].value->name;
            const Tensor& old = expected[index];
            const Tensor& now = actual[index];
            const bool areNumbers = holdsNumbers(old.type.element) && holdsNumbers(now.type.element);
            const bool areAlike = old.type.element == now.type.element &&
                                  (isFloat(old.type.element) || old.quantization().sameMeaning(now.quantization()));
            const Tensor before = areAlike || !areNumbers ? old : asFloats(old);
            const Tensor after = areAlike || !areNumbers ? now : asFloats(now);
            Verdict verdict =
                compare(name, before, after, Precision::OfLargest, _options.tolerance.value_or(defaultTolerance))
                    .verdict;

            if (areNumbers && old.shape() == now.shape())
                _outputs[index].add(asFloats(before).as<float>(), asFloats(after).as<float>());
            else if (verdict.isDifferent())
                _isComparable = false;
            if (verdict.isDifferent())
                verdict = judge(std::move(verdict), feed, origin);
            if (!_verdict || verdict.gravity() > _verdict->gravity())
                _verdict = std::move(verdict);
        }
    }

    Verdict judge(Verdict verdict, const Feed& feed, const std::string& origin) {
        if (_verdict && _verdict->isDifferent())
            return *_verdict;
        if (_judge && (_judged++ < mostSamplesJudged || verdict.error > _largestJudged)) {
            _largestJudged = std::max(_largestJudged, verdict.error);
            verdict = _judge(feed);
        } else if (_judge) {
            return *_verdict;
        }
        if (!origin.empty() && !verdict.holds())
            verdict.reason += ", in " + origin;
        return verdict;
    }

    void countTopOne(const Tensor& expected, const Tensor& actual) {
        const bool areNumbers = holdsNumbers(expected.type.element) && holdsNumbers(actual.type.element);
        if (!areNumbers || expected.shape() != actual.shape() || (_labels.empty() && !looksLikeScores(expected)) ||
            !_part.obstacle.empty())
            return;
        TopOne& counts = _measurements.topOne ? *_measurements.topOne : _measurements.topOne.emplace();
        counts.hasLabels = !_labels.empty();
        const std::vector<Dim> before = classesIn(expected);
        const std::vector<Dim> after = classesIn(actual);
        for (std::size_t row = 0; row < std::min(before.size(), after.size()); ++row, ++counts.rows) {
            counts.same += before[row] == after[row] ? 1 : 0;
            if (counts.rows < _labels.size()) {
                counts.rightBefore += before[row] == _labels[counts.rows] ? 1 : 0;
                counts.rightAfter += after[row] == _labels[counts.rows] ? 1 : 0;
            }
        }
    }

    void nameData() {
        _measurements.files = _workload.feedFiles;
        for (const auto& [input, file] : _workload.files.inputs)
            if (std::ranges::count(_measurements.files, file) == 0)
                _measurements.files.push_back(file);
        if (_workload.isReal() && _measurements.files.empty())
            _measurements.files.emplace_back("the workspace");
        _measurements.labels = _workload.files.labels;
    }

    Verdict conclude() {
        if (_measurements.topOne && _measurements.topOne->hasLabels && _measurements.topOne->rows != _labels.size())
            fail("{}: it has {}, but the model's first output gives {} of scores",
                 printablePath(_workload.files.labels), formatCount(_labels.size(), "label"),
                 formatCount(_measurements.topOne->rows, "row"));
        Verdict verdict = *_verdict;
        if (!_judge && verdict.isDifferent() && _isComparable)
            verdict = {Verdict::Kind::Approximates, verdict.error};
        if (_isComparable)
            verdict.snr = std::ranges::min(_outputs, {}, &Energies::decibels).decibels();
        if (!_part.obstacle.empty() && !verdict.isDifferent())
            verdict = Verdict::blockedBy(_part.obstacle, verdict);
        nameData();
        _measurements.tensors = _meter.losses();
        verdict.measurements = share(std::move(_measurements));
        return verdict;
    }

    const Pairing& _pairing;
    const Workload& _workload;
    const CheckOptions& _options;
    const SampleJudge& _judge;
    Samples _samples;
    RunnablePart _part;
    StreamRun _original;
    StreamRun _other;
    LossMeter _meter;
    std::map<ValueId, const Value*> _twinInputs;
    std::vector<std::int32_t> _labels;
    Random _random{0};

    std::vector<Energies> _outputs;
    /// Outputs of other shapes have no signal-to-noise ratio.
    bool _isComparable = true;
    std::optional<Verdict> _verdict;
    Measurements _measurements;
    std::size_t _judged = 0;
    double _largestJudged = 0;
};

} // namespace

Verdict measureSideBySide(const Pairing& pairing, const Workload& workload, const CheckOptions& options,
                          const SampleJudge& judge, Samples samples) {
    const Result<Verdict> verdict =
        capture([&] { return SideBySide(pairing, workload, options, judge, samples).run(); });
    return verdict ? *verdict : Verdict::notChecked(verdict.error().message);
}

Verdict withFiguresOf(Verdict verdict, const Verdict& measured) {
    if (measured.gravity() > verdict.gravity())
        return measured;
    verdict.snr = measured.snr;
    verdict.measurements = measured.measurements;
    return verdict;
}

} // namespace gs
