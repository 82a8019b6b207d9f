#include "core/verify/tensor_profile.h"

#include "core/data/real_values.h"
#include "core/verify/inputs.h"

#include <algorithm>
#include <cmath>

namespace gs {
namespace {

// A click must not cost more than a moment.
constexpr std::size_t mostProfiledSamples = 200;
constexpr std::size_t mostProfiledValues = 4'000'000;
constexpr double mostProfilingWork = 4e10;

std::vector<TensorProfile::Range> rangesByChannel(std::span<const float> reals, const Shape& shape) {
    if (shape.size() < 2 || shape.back() < 2)
        return {};
    constexpr float infinity = std::numeric_limits<float>::infinity();
    std::vector<TensorProfile::Range> ranges(static_cast<std::size_t>(shape.back()), {infinity, -infinity});
    for (std::size_t index = 0; index < reals.size(); ++index) {
        TensorProfile::Range& range = ranges[index % ranges.size()];
        if (std::isfinite(reals[index]))
            range = {std::min(range.least, reals[index]), std::max(range.most, reals[index])};
    }
    for (TensorProfile::Range& range : ranges)
        if (range.least > range.most)
            range = {};
    return ranges;
}

std::optional<TensorProfile::Levels> levelsOf(std::span<const float> reals, const Value& value) {
    const std::optional<Grid> grid = Grid::of(value);
    if (!grid || info(value.type.element).bits > 16 || reals.empty())
        return std::nullopt;
    std::vector<std::size_t> counts(static_cast<std::size_t>(grid->mostStored - grid->leastStored + 1));
    for (const float real : reals)
        ++counts[static_cast<std::size_t>(grid->clamp(grid->nearest(real)) - grid->leastStored)];

    TensorProfile::Levels levels{.all = counts.size()};
    levels.range = {grid->realOf(grid->leastStored), grid->realOf(grid->mostStored)};
    const std::size_t atEnds =
        (levels.range.least == 0 ? 0 : counts.front()) + (levels.range.most == 0 ? 0 : counts.back());
    levels.clippedShare = static_cast<double>(atEnds) / static_cast<double>(reals.size());
    std::ranges::sort(counts, std::greater());
    for (std::size_t held = 0; held * 100 < reals.size() * 99; ++levels.usedByMost)
        held += counts[levels.usedByMost];
    return levels;
}

class Profiler {
public:
    Profiler(const Model& model, ValueId tensor, const Budget& budget)
        : _model(model), _tensor(tensor), _budget(budget),
          _part(runnablePartOf(Pairing::ofRun(model, model, model.mainGraph()))) {}

    TensorProfile run(const Model& original, const Workload& workload) {
        std::optional<SampleStream> stream;
        if (!workload.files.inputs.empty())
            stream.emplace(original, workload.files);
        const std::size_t count = stream ? std::min(stream->count(), mostProfiledSamples) : 1;
        while (_profile.samples < count && _reals.size() < mostProfiledValues && _work < mostProfilingWork)
            add(compute(stream ? stream->next().arrays : workload.feed));

        _profile.channels = rangesByChannel(_reals, _profile.firstSample.shape());
        _profile.levels = levelsOf(_reals, _model[_tensor]);
        const TensorType inARow{ElementType::Float32, Shape{std::ssize(_reals)}};
        _profile.statistics = statisticsOf({{inARow, Bytes::from(std::move(_reals))}});
        return std::move(_profile);
    }

private:
    Tensor inputFor(ValueId id, const Feed& arrays, Interpreter& interpreter) {
        const Value& input = _model[id];
        if (arrays.contains(id) && refines(arrays.at(id).shape(), input.type.shape)) {
            _profile.isOnRealData = true;
            return convertFor(input, arrays.at(id)).tensor;
        }
        Tensor drawn = drawTensor(interpreter, _random, input.type, {});
        drawn.scales = scalesOf(input);
        return drawn;
    }

    Tensor compute(const Feed& arrays) {
        Interpreter interpreter(_budget);
        if (!_model.producer(_tensor))
            return inputFor(_tensor, arrays, interpreter);
        std::vector<Tensor> inputs;
        for (const Program::Register place : _part.second.inputs())
            inputs.push_back(inputFor(_part.second[place].id, arrays, interpreter));
        std::optional<Tensor> found;
        interpreter.invoke(_part.second, inputs, [&](ValueId id, const Tensor& result) {
            if (id == _tensor)
                found = result;
        });
        _work += interpreter.spent();
        if (!found)
            failUnsupported("{}", _part.obstacle.empty() ? "the model does not compute it" : _part.obstacle);
        return *found;
    }

    void add(const Tensor& tensor) {
        const Tensor reals = asFloats(tensor);
        if (_profile.samples == 0)
            _profile.firstSample = reals;
        ++_profile.samples;
        std::ranges::copy(reals.as<float>(), std::back_inserter(_reals));
    }

    const Model& _model;
    ValueId _tensor;
    Budget _budget;
    RunnablePart _part;
    Random _random{0};
    Floats _reals;
    double _work = 0;
    TensorProfile _profile;
};

} // namespace

Result<TensorProfile> profileTensor(const Model& model, ValueId tensor, const Model& original, const Workload& workload,
                                    const Budget& budget) {
    if (model[tensor].graph != model.mainGraph())
        return error("only the tensors of the main graph are watched");
    if (!holdsNumbers(model[tensor].type.element))
        return error("it holds no plain numbers");
    return capture([&] { return Profiler(model, tensor, budget).run(original, workload); });
}

} // namespace gs
