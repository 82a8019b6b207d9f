#include "core/verify/calibration.h"

#include "core/base/words.h"
#include "core/data/real_values.h"
#include "core/ir/elements.h"
#include "core/ops/op.h"
#include "core/verify/loss_trial.h"
#include "core/verify/pairing.h"
#include "core/verify/stream_run.h"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>

namespace gs {
namespace {

/// With fewer samples, one in some dozens of later inputs goes past the range that they have shown.
constexpr std::size_t fewestSamples = 32;

/// A Tally gathers the Observation of one tensor.
class Tally {
public:
    /// An axis whose size may change is not told apart.
    explicit Tally(const Value& value) {
        const Shape shape = value.type.shape.value_or(Shape());
        const Eigen::Index channels = shape.empty() ? 1 : std::max<Dim>(shape.back(), 1);
        _least.setConstant(channels, std::numeric_limits<float>::max());
        _most.setConstant(channels, std::numeric_limits<float>::lowest());
        _sums.setZero(channels);
    }

    void add(std::span<const float> numbers) {
        const Eigen::Index channels = _sums.size();
        Eigen::ArrayXf sums = Eigen::ArrayXf::Zero(channels);
        for (Eigen::Index start = 0; start + channels <= std::ssize(numbers); start += channels, ++_rows) {
            const Eigen::Map<const Eigen::ArrayXf> row(&numbers[start], channels);
            _least = _least.min(row);
            _most = _most.max(row);
            sums += row;
        }
        _sums += sums.cast<double>();
    }

    Observation observation() const {
        if (_rows == 0)
            return {{0}, {0}, {0}};
        const Eigen::ArrayXf means = (_sums / static_cast<double>(_rows)).cast<float>();
        // Arithmetic turns an infinite result into the largest float.
        constexpr float beyondReason = 1e37F;
        const bool isFinite = means.allFinite() && _least.minCoeff() > -beyondReason && _most.maxCoeff() < beyondReason;
        return {{_least.begin(), _least.end()}, {_most.begin(), _most.end()}, {means.begin(), means.end()}, isFinite};
    }

private:
    Eigen::ArrayXf _least;
    Eigen::ArrayXf _most;
    Eigen::ArrayXd _sums;
    std::size_t _rows = 0;
};

class Observer {
public:
    Observer(const Model& model, const Workload& workload, const Budget& budget)
        : _model(model), _workload(workload), _stop(budget.stop),
          _program(runnablePartOf(Pairing::ofRun(model, model, model.mainGraph())).first),
          _run(model, model.mainGraph(), _program, budget) {}

    Calibration run() {
        expectDataForEachInput();
        std::optional<SampleStream> stream;
        if (!_workload.files.inputs.empty())
            stream.emplace(_model, _workload.files);
        const std::size_t count = stream ? stream->count() : 1;
        for (std::size_t index = 0; index < count; ++index) {
            if (_workload.progress && count > 1)
                _workload.progress(index, count);
            take(stream ? stream->next() : SampleStream::Sample{});
        }
        if (_spoilt.size() == count)
            fail("every sample of the data holds NaN or an infinity");

        Calibration calibration;
        for (const auto& [id, tally] : _tallies)
            calibration.observed.emplace(id, tally.observation());
        calibration.warnings = warningsAbout(calibration);
        return calibration;
    }

private:
    void expectDataForEachInput() const {
        if (!_workload.isReal())
            failAs(ErrorKind::NotKnownYet, "it needs real data, to see the range of each tensor");
        for (const Program::Register place : _program.inputs())
            if (const Program::Cell& input = _program[place];
                !_workload.feed.contains(input.id) && !_run.carries(input.id))
                failAs(ErrorKind::NotKnownYet, "it needs real data for the input {} too", inQuotes(input.value->name));
    }

    void take(SampleStream::Sample sample) {
        sample.arrays.insert(_workload.feed.begin(), _workload.feed.end());
        if (!isFiniteThroughout(sample.arrays)) {
            _spoilt.push_back(sample.origin);
            return;
        }
        const Shape& shape = sample.arrays.begin()->second.shape();
        _examples += shape.size() > 1 ? static_cast<std::size_t>(shape.front()) : 1;
        const auto tally = [&](ValueId id, const Tensor& tensor) {
            if (holdsRealValues(_model[id]))
                _tallies.try_emplace(id, _model[id]).first->second.add(asFloats(tensor).as<float>());
        };
        // What comes before an operator that Graphstep cannot run is worth having.
        const Result<void> ran = capture([&] { _run.invoke(sample.arrays, tally); });
        if (!ran && (ran.error().kind != ErrorKind::Unsupported || _stop.stop_requested()))
            orFail(ran);
    }

    std::vector<std::string> warningsAbout(const Calibration& calibration) const {
        std::vector<std::string> warnings;
        if (_examples < fewestSamples)
            warnings.push_back(fmt::format("The data has only {}, so other inputs are likely to be clipped. A hundred "
                                           "or more show the ranges better.",
                                           formatCount(_examples, "sample")));
        if (!_spoilt.empty())
            warnings.push_back(
                fmt::format("NaN or an infinity is in {}, which calibration leaves out. The first is {}.",
                            formatCount(_spoilt.size(), "sample"), _spoilt[0]));
        if (const std::vector<ValueId> dead = findDeadTensors(calibration); !dead.empty())
            warnings.push_back(fmt::format(
                "{} is zero for all of the data{}, so its range is a guess.", inQuotes(_model[dead[0]].name),
                dead.size() > 1 ? fmt::format(", like {}", formatCount(dead.size() - 1, "other tensor")) : ""));
        return warnings;
    }

    /// A product with a constant zero, as at the first timestep of a cell, is no fault of the data.
    std::vector<ValueId> findDeadTensors(const Calibration& calibration) const {
        const auto isConstantZero = [&](ValueId operand) {
            return operand && _model[operand].data && _model[operand].data->isAllZero();
        };
        std::vector<ValueId> dead;
        for (const auto& [id, observation] : calibration.observed) {
            const NodeId producer = _model.producer(id);
            const bool isMeant = producer && _model[producer].op == Op::Mul &&
                                 std::ranges::any_of(_model[producer].operands, isConstantZero);
            if (observation.isFinite && observation.range() == Interval{} && !isMeant &&
                !(producer && _model[producer].op == Op::Dequantize))
                dead.push_back(id);
        }
        return dead;
    }

    const Model& _model;
    const Workload& _workload;
    std::stop_token _stop;
    Program _program;
    StreamRun _run;
    std::map<ValueId, Tally> _tallies;
    /// Each entry of a batch counts.
    std::size_t _examples = 0;
    /// These are the origins of the samples that are left out.
    std::vector<std::string> _spoilt;
};

} // namespace

Interval Observation::range() const {
    Interval all;
    for (std::size_t channel = 0; channel < std::min(least.size(), most.size()); ++channel)
        all = all.joinedWith({least[channel], most[channel]});
    return all;
}

Calibration observe(const Model& model, const Workload& workload, const Budget& budget) {
    return Observer(model, workload, budget).run();
}

} // namespace gs
