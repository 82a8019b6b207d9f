#include "core/formats/onnx/onnx.h"
#include "tests/fuzz/exercise.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace gs;
    const Result<Opened> opened = gs::onnx::read(Bytes::from(std::vector(data, data + size)), {});
    if (const std::string fault = opened ? test::exercise(opened->model) : ""; !fault.empty())
        fail("{}", fault);
    return 0;
}
