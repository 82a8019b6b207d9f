#include "core/formats/as_read.h"

#include "core/base/result.h"
#include "core/base/words.h"

namespace gs::asRead {

void set(Record& details, std::string_view key, Attribute value) {
    Record kept = details.take<Record>(asReadDetail).value_or(Record());
    kept.set(key, std::move(value));
    details.set(asReadDetail, std::move(kept));
}

std::string typeWithNames(const Value& value) {
    constexpr std::size_t longestName = 24;
    const List* names = get<List>(value.details, dimensionNamesKey);
    if (!names || !value.type.shape || names->size() != value.type.shape->size())
        return toString(value.type);
    std::vector<std::string> dimensions;
    for (const Dim size : *value.type.shape) {
        const std::string* name = (*names)[dimensions.size()].as<std::string>();
        if (size != dynamicDim)
            dimensions.push_back(std::to_string(size));
        else
            dimensions.push_back(name && !name->empty() ? shortenText(*name, longestName) : "?");
    }
    return fmt::format("{}[{}]", info(value.type.element).name, fmt::join(dimensions, ","));
}

} // namespace gs::asRead
