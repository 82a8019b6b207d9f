#include "core/ops/state_ports.h"

#include <algorithm>

namespace gs {

std::vector<StatePorts> statePortsOf(const Model& model, GraphId graph) {
    std::vector<StatePorts> pairs;
    for (const ValueId output : model[graph].outputs) {
        const std::string_view name = model[output].name;
        if (!name.starts_with(nextStatePrefix))
            continue;
        const auto isItsInput = [&](ValueId input) {
            return model[input].name == name.substr(nextStatePrefix.size()) &&
                   model[input].type.shape == model[output].type.shape;
        };
        if (const auto input = std::ranges::find_if(model[graph].inputs, isItsInput);
            input != model[graph].inputs.end())
            pairs.push_back({*input, output});
    }
    return pairs;
}

} // namespace gs
