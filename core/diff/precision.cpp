#include "core/diff/precision.h"

#include "core/interpreter/weights.h"
#include "core/verify/measurements.h"

#include <algorithm>
#include <cmath>

namespace gs::diff {
namespace {

bool standsForReals(const Value& value) {
    return isFloat(value.type.element) || !value.quantization.scale.empty();
}

/// Storing the real number in the weights' type moves it by at most this much.
double stepAt(const Weights& weights, std::size_t index) {
    if (!weights.quantization.scale.empty())
        return weights.quantization.scale[weights.channelOf(index)];
    const double size = std::abs(weights.realAt(index));
    switch (weights.stored.type.element) {
    case ElementType::Float16: return std::max(size * 0x1p-10, 0x1p-24);
    case ElementType::BFloat16: return size * 0x1p-7;
    default: return size * 0x1p-23;
    }
}

bool haveOtherElements(const Value& before, const Value& after) {
    return before.type.element != after.type.element && differInPrecision(before, after);
}

bool haveWeightsOfOtherElements(const Model& first, const Node& old, const Model& second, const Node& now) {
    for (std::size_t index = 0; index < std::min(old.operands.size(), now.operands.size()); ++index) {
        const ValueId before = constantBehind(first, old.operands[index]);
        const ValueId after = constantBehind(second, now.operands[index]);
        if (before && after && haveOtherElements(first[before], second[after]))
            return true;
    }
    return false;
}

/// A Quantize between integers changes a scale alone, and does not count.
std::ptrdiff_t countConversions(const Model& model, GraphId graph) {
    return std::ranges::count_if(model.nodesOf(graph), [&](NodeId id) {
        return model[id].op == Op::Quantize && convertsPrecision(model[id]) &&
               isFloat(model[model[id].operands[0]].type.element);
    });
}

} // namespace

bool describesPrecision(const FieldSpec& field) {
    return field.name == "asymmetric_quantize_inputs" || field.name == "quantized_bias_type" ||
           field.name == "pot_scale_int16";
}

std::optional<Attribute> valueOf(const FieldSpec& field, const Record& attributes) {
    return attributes.has(field.name) ? std::optional(*attributes.find(field.name)) : field.defaultValue();
}

bool differInPrecision(const Value& before, const Value& after) {
    return standsForReals(before) && standsForReals(after) && before.type.shape == after.type.shape &&
           (before.type.element != after.type.element || !before.quantization.sameMeaning(after.quantization));
}

std::optional<std::string> changeBeyondRounding(const Value& before, const Value& after) {
    const Result<Weights> old = weightsOf(before);
    const Result<Weights> now = weightsOf(after);
    if (!old || !now)
        return "holds data that cannot be compared";
    const std::size_t count = old->stored.count();
    std::size_t moved = 0;
    Energies energies;
    for (std::size_t index = 0; index < count; ++index) {
        const double expected = old->realAt(index);
        const double gap = std::abs(now->realAt(index) - expected);
        if (now->realAt(index) != expected && !(gap <= stepAt(*old, index) + stepAt(*now, index)))
            ++moved;
        if (std::isfinite(gap)) {
            energies.signal += expected * expected;
            energies.noise += gap * gap;
        }
    }
    if (moved == 0)
        return std::nullopt;
    return fmt::format("differs beyond rounding in {} of {} elements, at {}", moved, count,
                       formatDecibels(energies.decibels()));
}

bool changesPrecision(const Model& first, const Model& second, const Matching& matching) {
    for (const auto& [after, before] : matching.values)
        if (second.isPort(after) ? differInPrecision(first[before], second[after])
                                 : haveOtherElements(first[before], second[after]))
            return true;
    for (const GraphId graph : second.graphs())
        if (matching.graphs.contains(graph) &&
            countConversions(first, matching.graphs.at(graph)) != countConversions(second, graph))
            return true;
    return std::ranges::any_of(matching.nodes, [&](const auto& pair) {
        return haveWeightsOfOtherElements(first, first[pair.second], second, second[pair.first]);
    });
}

} // namespace gs::diff
