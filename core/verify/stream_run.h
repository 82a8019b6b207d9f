#pragma once

#include "core/ops/state_ports.h"
#include "core/verify/inputs.h"

namespace gs {

/// A StreamRun invokes a program as a device does: each invocation finds the state that the one before has left,
/// whether that is in variables or passes through ports.
class StreamRun {
public:
    /// The program is made of the graph's nodes, and must outlast the run.
    StreamRun(const Model& model, GraphId graph, const Program& program, const Budget& budget);

    /// This tells whether the run has a value of its own for the input.
    bool carries(ValueId input) const;
    /// The inputs are converted to the program's types. Those that the run carries may be left out.
    std::vector<Tensor> invoke(const Feed& inputs, const Interpreter::Observer& observe);
    /// The next invocation starts as the first did.
    void restart();
    /// This is the work of the last invocation.
    double spent() const { return _interpreter.spent(); }

private:
    const Program& _program;
    Budget _budget;
    Interpreter _interpreter;
    std::vector<StatePorts> _ports;
    Feed _states;
};

} // namespace gs
