#include "core/formats/files.h"
#include "core/verify/model_check.h"

#include <chrono>

/// This prints the seconds that the fastest of five invocations of a model takes, without the reading of its file.
int main(int argc, char** argv) {
    using namespace gs;
    using Clock = std::chrono::steady_clock;
    const Result<double> seconds = capture([&] {
        const Model model = orFail(openModel(argc > 1 ? argv[1] : "")).model;
        auto fastest = Clock::duration::max();
        for (int round = 0; round < 5; ++round) {
            const auto start = Clock::now();
            orFail(runModel(model, {}));
            fastest = std::min(fastest, Clock::now() - start);
        }
        return std::chrono::duration<double>(fastest).count();
    });
    fmt::print("{}\n", seconds ? std::to_string(*seconds) : seconds.error().message);
    return seconds ? 0 : 1;
}
