#include "core/formats/tflite/tflite.h"
#include "tests/fuzz/exercise.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace gs;
    const Format format = size > 4 && data[4] == 'C' ? Format::Circle : Format::TFLite;
    const Result<Opened> opened = tflite::read(Bytes::from(std::vector(data, data + size)), format);
    if (const std::string fault = opened ? test::exercise(opened->model) : ""; !fault.empty())
        fail("{}", fault);
    return 0;
}
