#include "core/verify/sample_wise.h"

#include "core/ops/infer/operation.h"

#include <algorithm>

namespace gs {
namespace {

/// A last part that would be short is filled up from the start.
Tensor samplesOf(const Tensor& all, Dim first, Dim count) {
    const Dim samples = all.shape().front();
    const std::size_t size = all.data.size() / static_cast<std::size_t>(samples);
    const Bytes data = Bytes::allocate(static_cast<std::size_t>(count) * size, [&](std::span<std::uint8_t> memory) {
        std::uint8_t* next = memory.data();
        for (Dim sample = first; sample < first + count; ++sample)
            next = std::copy_n(all.data.data() + static_cast<std::size_t>(sample % samples) * size, size, next);
    });
    Tensor part{all.type, data, all.scales};
    part.type.shape->front() = count;
    return part;
}

} // namespace

SampleWiseInterpreter::SampleWiseInterpreter(const Program& program, std::set<ValueId> batched, const Budget& budget)
    : _program(program), _batched(std::move(batched)), _budget(budget) {
    _interpreters.emplace_back(budget);
}

void SampleWiseInterpreter::jitter(std::uint64_t seed, Interpreter::Jitter what) {
    _jitter.emplace(seed, what);
    first().jitter(seed, what);
}

void SampleWiseInterpreter::resetVariables() {
    std::ranges::for_each(_interpreters, &Interpreter::resetVariables);
}

double SampleWiseInterpreter::spent() const {
    double work = 0;
    for (const Interpreter& interpreter : _interpreters)
        work += interpreter.spent();
    return work;
}

void SampleWiseInterpreter::invoke(const Tensors& inputs) {
    std::vector<std::size_t> batched;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        if (const Program::Cell& cell = _program[_program.inputs()[index]]; _batched.contains(cell.id)) {
            batched.push_back(index);
            _samples = inputs[index].shape().front();
            _samplesPerPart = cell.value->type.shape->front();
        }
    }
    _results.clear();
    double work = 0;
    for (Dim first = 0; first < _samples; first += _samplesPerPart) {
        if (_results.size() == _interpreters.size()) {
            _interpreters.emplace_back(_budget);
            if (_jitter)
                _interpreters.back().jitter(_jitter->first, _jitter->second);
        }
        Tensors part = inputs;
        for (const std::size_t index : batched)
            part[index] = samplesOf(inputs[index], first, _samplesPerPart);
        Interpreter& interpreter = _interpreters[_results.size()];
        _results.push_back(interpreter.invoke(_program, part));
        work += interpreter.spent();
        if (work > _budget.work)
            failUnsupported("its {} samples take more work than the budget of {:.0e} multiply-adds", _samples,
                            _budget.work);
    }
}

SampleWiseInterpreter::Tensors SampleWiseInterpreter::resultsLike(const Tensors& examples) const {
    Tensors results = _results.front();
    for (std::size_t output = 0; output < results.size() && !_batched.empty(); ++output)
        results[output] = join(output, examples[output]);
    return results;
}

Tensor SampleWiseInterpreter::join(std::size_t output, const Tensor& example) const {
    const Tensor& first = _results.front()[output];
    const auto isAsFirst = [&](const Tensors& part) { return part[output] == first; };
    const auto hasFirstsType = [&](const Tensors& part) { return part[output].type == first.type; };
    if (first.type == example.type && std::ranges::all_of(_results, isAsFirst))
        return first;
    if (!std::ranges::all_of(_results, hasFirstsType))
        failUnsupported("the samples give results of different shapes");

    // If no axis has grown, the joined result has another shape than the example, and so shows the fault.
    Shape shape = first.shape().empty() ? Shape{1} : first.shape();
    const auto differing = std::ranges::mismatch(shape, example.shape()).in1;
    const auto axis = static_cast<std::size_t>(differing == shape.end() ? 0 : differing - shape.begin());
    const auto groups = static_cast<std::size_t>(sizeOf(std::span(shape).first(axis)));
    const std::size_t partSize = groups == 0 ? 0 : first.data.size() / groups;
    const std::size_t wholeSize =
        partSize * static_cast<std::size_t>(_samples) / static_cast<std::size_t>(_samplesPerPart);
    if (shape[axis] * _samples % _samplesPerPart != 0)
        failUnsupported("a result has no axis for the samples");
    shape[axis] = shape[axis] * _samples / _samplesPerPart;

    const Bytes data = Bytes::allocate(groups * wholeSize, [&](std::span<std::uint8_t> memory) {
        for (std::size_t group = 0; group < groups; ++group)
            for (std::size_t start = 0; start < wholeSize; start += partSize)
                std::copy_n(_results[start / partSize][output].data.data() + group * partSize,
                            std::min(partSize, wholeSize - start), &memory[group * wholeSize + start]);
    });
    return {{first.type.element, shape}, data, first.scales};
}

} // namespace gs
