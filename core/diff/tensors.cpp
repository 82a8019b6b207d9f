#include "core/diff/tensors.h"

#include "core/diff/hashed_graph.h"
#include "core/ir/elements.h"
#include "core/verify/verdict.h"

#include <algorithm>
#include <cmath>

namespace gs::diff {
namespace {

/// Blockwise scales are tensors, which two models know by different ids.
Quantization makeComparable(const Model& model, Quantization quantization) {
    quantization.more.changeEachLeaf([&](Attribute& leaf) {
        if (const auto* id = leaf.as<ValueId>())
            leaf = static_cast<std::int64_t>(contentHash(model[*id]));
    });
    return quantization;
}

std::string spellChannel(const Quantization& quantization, std::size_t index) {
    return fmt::format("scale {} and zero point {}", quantization.scale[index],
                       index < quantization.zeroPoint.size() ? quantization.zeroPoint[index] : 0);
}

std::string quantizationChange(const Quantization& before, const Quantization& after) {
    if (describeScales(before) != describeScales(after))
        return fmt::format("has {}, had {}", describeScales(after), describeScales(before));
    for (std::size_t index = 0; index < before.scale.size(); ++index)
        if (spellChannel(before, index) != spellChannel(after, index))
            return fmt::format("has {} in channel {}, had {}", spellChannel(after, index), index,
                               spellChannel(before, index));
    return "has other blockwise or custom quantization";
}

std::string dataChange(const Value& before, const Value& after) {
    if (!before.isPlainConstant() || !after.isPlainConstant() || !holdsNumbers(before.type.element))
        return "holds other data";
    const auto count = static_cast<std::size_t>(*elementCount(*before.type.shape));
    const std::size_t width = info(before.type.element).bits / 8;
    std::size_t changed = 0;
    std::size_t worst = 0;
    double largest = -1;
    for (std::size_t index = 0; index < count; ++index) {
        if (std::memcmp(before.data->data() + index * width, after.data->data() + index * width, width) == 0)
            continue;
        ++changed;
        const double gap = std::abs(toDouble(numberAt(after.type.element, *after.data, index)) -
                                    toDouble(numberAt(before.type.element, *before.data, index)));
        if (!std::isnan(largest) && !(gap <= largest)) {
            largest = gap;
            worst = index;
        }
    }
    return fmt::format("differs in {} of {} elements, by at most {:.3g} at {}", changed, count, largest,
                       positionOf(worst, *before.type.shape));
}

std::string_view kindOf(const Value& value) {
    if (value.data)
        return "a constant";
    return value.isVariable ? "a variable" : "computed";
}

} // namespace

std::string describeScales(const Quantization& quantization) {
    const std::size_t count = quantization.scale.size();
    if (count == 0)
        return "no scale";
    return count == 1 ? spellChannel(quantization, 0)
                      : fmt::format("{} scales along axis {}", count, quantization.axis);
}

std::vector<std::string> tensorChanges(const Model& first, ValueId before, const Model& second, ValueId after) {
    const Value& old = first[before];
    const Value& now = second[after];
    std::vector<std::string> changes;
    const auto isEncodedAlike = [&](const char* detail) {
        return old.details.has(detail)
                   ? now.details.has(detail) && *old.details.find(detail) == *now.details.find(detail)
                   : !now.details.has(detail);
    };
    if (kindOf(old) != kindOf(now))
        changes.push_back(fmt::format("is {}, was {}", kindOf(now), kindOf(old)));
    if (old.type != now.type)
        changes.push_back(fmt::format("is {}, was {}", toString(now.type), toString(old.type)));
    if (changes.empty() &&
        (elementsOf(old) != elementsOf(now) ||
         !std::ranges::all_of(std::array{"sparsity", "compression_type", "lookup_table", "external_buffer", "data"},
                              isEncodedAlike)))
        changes.push_back(dataChange(old, now));
    if (!makeComparable(first, old.quantization).sameMeaning(makeComparable(second, now.quantization)))
        changes.push_back(quantizationChange(old.quantization, now.quantization));
    return changes;
}

} // namespace gs::diff
