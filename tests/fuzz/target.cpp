#include "core/formats/text/text.h"
#include "core/target/fit.h"
#include "core/target/target_file.h"

/// A target that reads must be able to judge a model.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace gs;
    static const Model model = orFail(text::parse(R"(graph main(x: f32[?,4,4,2]) -> (y) {
        w = const f32[2,3,3,2] random(1)
        a = CONV_2D(x, w) stride_h=1 stride_w=1
        y = MUL(a, x)
    })"));
    const std::string path = "/board.gstarget";
    if (const Result<ChosenTarget> target = restoreTarget(path, {{path, std::string(data, data + size)}}))
        fitOf(model, **target);
    return 0;
}
