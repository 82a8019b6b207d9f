#include "core/verify/stream_run.h"

#include "core/data/real_values.h"

#include <algorithm>

namespace gs {

StreamRun::StreamRun(const Model& model, GraphId graph, const Program& program, const Budget& budget)
    : _program(program), _budget(budget), _interpreter(budget), _ports(statePortsOf(model, graph)) {}

bool StreamRun::carries(ValueId input) const {
    return std::ranges::count(_ports, input, &StatePorts::input) > 0;
}

std::vector<Tensor> StreamRun::invoke(const Feed& inputs, const Interpreter::Observer& observe) {
    std::vector<Tensor> given;
    for (const Program::Register place : _program.inputs()) {
        const Program::Cell& input = _program[place];
        const Feed& source = inputs.contains(input.id) ? inputs : _states;
        given.push_back(source.contains(input.id) ? convertFor(*input.value, source.at(input.id)).tensor
                                                  : realZerosFor(*input.value));
    }
    return _interpreter.invoke(_program, given, [&](ValueId id, const Tensor& tensor) {
        if (const auto ports = std::ranges::find(_ports, id, &StatePorts::output); ports != _ports.end())
            _states[ports->input] = tensor;
        if (observe)
            observe(id, tensor);
    });
}

void StreamRun::restart() {
    _interpreter = Interpreter(_budget);
    _states.clear();
}

} // namespace gs
