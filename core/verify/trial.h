#pragma once

#include "core/verify/experiment.h"

namespace gs {

/// A Trial runs both programs of an experiment on one draw of inputs, and compares their results.
class Trial {
public:
    struct Setting {
        Draw draw;
        /// These inputs are drawn with a spread of their own.
        std::map<ValueId, float> spreads;
        std::size_t invocations = 1;
        /// With this, a difference is first held against what rounding alone does to the original.
        bool allowsForRounding = true;
        /// That measure leaves the inputs alone if they were put on an edge on purpose.
        Interpreter::Jitter jitter = Interpreter::Jitter::InputsToo;
        Interpreter::Observer observeAfter;
    };

    Trial(const Experiment& experiment, const CheckOptions& options, const Feed& feed, Setting setting);

    /// This fails as unsupported if Graphstep cannot run one of the programs.
    Verdict run(Random& random);

    /// This is the largest magnitude among the original's results.
    double largestResult() const { return _largest; }
    /// This is the work of the dearest invocation of either program.
    double workPerInvocation() const { return _work; }
    /// This is the number of elements in the smallest input that was drawn.
    std::size_t smallestInput() const { return _smallestInput; }

private:
    using Tensors = std::vector<Tensor>;

    Tensors inputsOf(const Program& program, Feed& drawn, Interpreter& interpreter, Random& random);
    Verdict compareOutput(std::size_t index, const Tensor& expected, const Tensor& actual);
    Verdict compareOutputs(const Tensors& expected, const Tensors& actual);
    double measureNoise(const Tensors& expected, std::uint64_t seed) const;
    std::optional<double> findNoiseThatExplains(const Verdict& verdict, const Tensors& expected) const;
    Verdict explainDifference(Verdict verdict, const Tensors& expected) const;

    const Experiment& _experiment;
    const CheckOptions& _options;
    const Feed& _feed;
    Setting _setting;
    /// The history has the original's inputs in each invocation so far.
    std::vector<Tensors> _history;
    double _largest = 0;
    double _work = 0;
    std::size_t _smallestInput = std::numeric_limits<std::size_t>::max();
};

} // namespace gs
