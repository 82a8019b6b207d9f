#include "core/debugger/colouring.h"

#include "core/base/words.h"
#include "core/verify/model_check.h"

#include <fmt/ranges.h>

namespace gs {

Result<Colouring> parseColouring(std::string_view name) {
    std::vector<std::string_view> names;
    for (const ColouringInfo& colouring : colourings) {
        if (equalIgnoringCase(name, colouring.name))
            return colouring.id;
        names.push_back(colouring.name);
    }
    return error("there is no colouring {}. Choose one of {}", inQuotes(name), fmt::join(names, ", "));
}

Result<Shared<Measurements>> measureNoise(const Model& original, const Model& model, const RunOptions& options) {
    const CheckOptions check{options.tolerance, budgetFor(original, budgetFor(model, options.budget))};
    const Pairing pairing = Pairing::ofRun(original, model, model.mainGraph());
    const Verdict verdict = measureSideBySide(pairing, options.workloadFor(original, {}), check, nullptr);
    if (!verdict.measurements)
        return error("{}", verdict.reason);
    return verdict.measurements;
}

} // namespace gs
