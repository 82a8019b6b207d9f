#include "core/diff/summing_up.h"

#include "core/base/words.h"

#include <algorithm>

namespace gs::diff {
namespace {

constexpr std::size_t mostToList = 4;

Distinction summaryOf(const Finding& first, std::size_t count) {
    using enum Finding::Sort;
    const Distinction::Kind kind = first.distinction.kind;
    switch (first.sort) {
    case Elements: return {kind, formatCount(count, "tensor"), first.topic};
    case Scales: return {kind, formatCount(count, "tensor"), "have other scales or zero points"};
    case Option: return {kind, formatCount(count, "operator"), first.topic};
    case Intermediates: return {kind, formatCount(count, "intermediate tensor"), first.topic};
    case Conversion: return {kind, formatCount(count, first.topic + " operator"), {}};
    case MovedWeights:
    case Single: break;
    }
    Distinction summary = first.distinction;
    summary.subject = formatCount(count, "constant");
    summary.detail = fmt::format("differ beyond rounding, first in {}", first.distinction.subject);
    return summary;
}

} // namespace

std::vector<Distinction> sumUp(std::vector<Finding> findings) {
    const auto keyOf = [](const Finding& finding) {
        return std::tuple(finding.distinction.kind, finding.sort, finding.topic);
    };
    std::map<std::tuple<Distinction::Kind, Finding::Sort, std::string>, std::size_t> counts;
    for (const Finding& finding : findings)
        if (finding.sort != Finding::Sort::Single && finding.distinction.kind != Distinction::Kind::Interface)
            ++counts[keyOf(finding)];

    std::vector<Distinction> distinctions;
    std::set<decltype(counts)::key_type> summed;
    for (Finding& finding : findings) {
        const auto count = counts.find(keyOf(finding));
        if (count == counts.end() || count->second <= mostToList)
            distinctions.push_back(std::move(finding.distinction));
        else if (summed.insert(count->first).second)
            distinctions.push_back(summaryOf(finding, count->second));
    }
    std::ranges::stable_sort(distinctions, {}, &Distinction::kind);
    return distinctions;
}

} // namespace gs::diff
