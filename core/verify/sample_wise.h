#pragma once

#include "core/interpreter/interpreter.h"

#include <deque>

namespace gs {

/// A SampleWiseInterpreter runs a program on more samples than that takes, a part of them at a time. Each part has a
/// state of its own. Inputs that fit the program as they are make one part.
class SampleWiseInterpreter {
public:
    using Tensors = std::vector<Tensor>;

    /// Only these inputs are cut into parts, along their first dimension.
    SampleWiseInterpreter(const Program& program, std::set<ValueId> batched, const Budget& budget);

    /// This interpreter runs the first part.
    Interpreter& first() { return _interpreters.front(); }
    void jitter(std::uint64_t seed, Interpreter::Jitter what);
    void resetVariables();
    double spent() const;

    void invoke(const Tensors& inputs);
    /// The parts' results are joined along the axis in which they differ from these tensors.
    Tensors resultsLike(const Tensors& examples) const;

private:
    Tensor join(std::size_t output, const Tensor& example) const;

    const Program& _program;
    std::set<ValueId> _batched;
    Budget _budget;
    std::optional<std::pair<std::uint64_t, Interpreter::Jitter>> _jitter;
    std::deque<Interpreter> _interpreters;
    std::vector<Tensors> _results;
    Dim _samples = 1;
    Dim _samplesPerPart = 1;
};

} // namespace gs
