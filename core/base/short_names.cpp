#include "core/base/short_names.h"

#include "core/base/words.h"

#include <algorithm>
#include <vector>

namespace gs {
namespace {

struct NamePart {
    std::string_view text;
    std::size_t commonness = 0;
    bool isKept = true;
};

/// A converter joins the names of all that it fused with semicolons, and the first is the tensor's own.
std::vector<NamePart> partsOf(std::string_view name) {
    constexpr std::size_t mostParts = 32;
    std::string_view rest = name.substr(0, name.find(';', 1));
    std::vector<NamePart> parts;
    while (parts.size() + 1 < mostParts && rest.find('/') != std::string_view::npos) {
        parts.push_back({rest.substr(0, rest.find('/'))});
        rest.remove_prefix(rest.find('/') + 1);
    }
    parts.push_back({rest});
    return parts;
}

/// Each run of dropped parts becomes one `gap`.
std::string joinKept(const std::vector<NamePart>& parts, std::string_view gap) {
    std::string joined;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        if (index > 0 && !parts[index].isKept && !parts[index - 1].isKept)
            continue;
        joined += index > 0 ? "/" : "";
        joined += parts[index].isKept ? parts[index].text : gap;
    }
    return joined;
}

} // namespace

void ShortNames::learn(std::string_view name) {
    for (const NamePart& part : partsOf(name))
        ++_namesWithPart[std::string(part.text)];
}

std::string ShortNames::shorten(std::string_view name, std::size_t most) const {
    if (name.size() <= most)
        return printable(name);
    std::vector<NamePart> parts = partsOf(name);
    for (NamePart& part : parts)
        if (const auto known = _namesWithPart.find(std::string(part.text)); known != _namesWithPart.end())
            part.commonness = known->second;

    const auto urgeToDrop = [](const NamePart& part) { return std::pair(part.isKept, part.commonness); };
    for (std::size_t kept = parts.size(); kept > 1 && joinKept(parts, ".").size() > most; --kept)
        std::ranges::max_element(parts, {}, urgeToDrop)->isKept = false;
    if (joinKept(parts, ".").size() <= most)
        return printable(joinKept(parts, "…"));
    return shortenText(std::ranges::find(parts, true, &NamePart::isKept)->text, most);
}

} // namespace gs
