#include "core/formats/text/text.h"
#include "tests/fuzz/exercise.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace gs;
    const Result<Model> model = text::parse({reinterpret_cast<const char*>(data), size});
    if (const std::string fault = model ? test::exercise(*model) : ""; !fault.empty())
        fail("{}", fault);
    return 0;
}
