#pragma once

#include "core/interpreter/call.h"

namespace gs::kernels {

/// This is one of `count` equal parts.
template <class T>
std::span<T> part(std::span<T> whole, Dim index, Dim count) {
    const std::size_t size = whole.size() / static_cast<std::size_t>(count);
    return whole.subspan(static_cast<std::size_t>(index) * size, size);
}

/// Timesteps are the rows of a layer's input in the order of time. An input of rank 2 is one timestep.
struct Timesteps {
    Dim steps = 1;
    Dim batch = 0;
    bool isTimeMajor = true;

    Timesteps(const Call& call, bool timeMajor) : batch(call.shape(recurrent::input)[0]), isTimeMajor(timeMajor) {
        if (call.shape(recurrent::input).size() == 3) {
            steps = call.shape(recurrent::input)[isTimeMajor ? 0 : 1];
            batch = call.shape(recurrent::input)[isTimeMajor ? 1 : 0];
        }
    }
    explicit Timesteps(const Call& call) : Timesteps(call, find(call.node(), attr::timeMajor).value_or(false)) {}

    template <class T>
    std::span<T> row(std::span<T> sequence, Dim index) const {
        return part(sequence, index, steps * batch);
    }

    /// This gives `visit` the batch entry and the row's index.
    template <class Visit>
    void forEach(Call& call, bool isBackward, Visit visit) const {
        call.interpreter().spend(100 * workPerElement * static_cast<double>(steps) * static_cast<double>(batch + 1));
        for (Dim turn = 0; turn < steps; ++turn) {
            const Dim step = isBackward ? steps - 1 - turn : turn;
            for (Dim entry = 0; entry < batch; ++entry)
                visit(entry, isTimeMajor ? step * batch + entry : entry * steps + step);
        }
    }
};

} // namespace gs::kernels
