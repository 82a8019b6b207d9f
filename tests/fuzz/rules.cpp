#include "core/base/result.h"
#include "tests/fuzz/exercise.h"

/// The input is a graph and, after a form feed, rules for it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    const std::size_t parting = std::min(input.find('\f'), size);
    if (const std::string fault =
            gs::test::exerciseRules(input.substr(0, parting), input.substr(std::min(parting + 1, size)));
        !fault.empty())
        gs::fail("{}", fault);
    return 0;
}
