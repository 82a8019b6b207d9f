#include "core/ops/einsum.h"

#include "core/base/limits.h"
#include "core/base/words.h"
#include "core/ops/dialect.h"
#include "core/ops/infer/functions.h"

#include <algorithm>

namespace gs {
namespace {

constexpr std::string_view ellipsis = "...";

/// Below all letters, so that none is taken for one.
bool isBroadcastLabel(char label) {
    static_assert(limits::rank < 'A');
    return label < 'A';
}

std::size_t namedAxesIn(std::string_view term) {
    return term.size() - (term.find(ellipsis) == std::string_view::npos ? 0 : ellipsis.size());
}

Contraction::Labels labelsOf(std::string term, std::size_t unnamedAxes) {
    const auto isLetter = [](char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; };
    const std::size_t place = term.find(ellipsis);
    if (std::cmp_not_equal(std::ranges::count_if(term, isLetter), namedAxesIn(term)) ||
        (place == std::string::npos && unnamedAxes > 0))
        fail("{} does not fit as a term of its equation", inQuotes(term));
    if (place != std::string::npos)
        term.erase(place, ellipsis.size());
    for (std::size_t fromEnd = 1; fromEnd <= unnamedAxes; ++fromEnd)
        term.insert(place, 1, static_cast<char>(fromEnd));
    return term;
}

} // namespace

Shape Contraction::shapeOf(const Labels& labels) const {
    Shape shape;
    for (const char label : labels)
        shape.push_back(sizes.at(label));
    return shape;
}

Contraction contractionOf(const Operation& op) {
    const std::string equation = op.dialect().equation(op.node());
    const std::size_t arrow = equation.find("->");
    if (arrow == std::string::npos || op.operandCount() > 2 ||
        std::cmp_not_equal(std::ranges::count(equation.substr(0, arrow), ',') + 1, op.operandCount()))
        fail("the equation {} is not one for {}", inQuotes(equation), formatCount(op.operandCount(), "operand"));

    Contraction contraction;
    std::size_t mostUnnamed = 0;
    std::size_t start = 0;
    for (const Slot operand : op.slots()) {
        const std::string term = equation.substr(start, std::min(equation.find(',', start), arrow) - start);
        start += term.size() + 1;
        const Shape& shape = op.shape(operand);
        if (namedAxesIn(term) > shape.size())
            fail("{} has more labels than {} has axes", inQuotes(term), toString(shape));
        mostUnnamed = std::max(mostUnnamed, shape.size() - namedAxesIn(term));
        contraction.operands.push_back(labelsOf(term, shape.size() - namedAxesIn(term)));
        for (std::size_t axis = 0; const char label : contraction.operands.back()) {
            const Dim size = shape[axis++];
            Dim& known = contraction.sizes.emplace(label, size).first->second;
            known = isBroadcastLabel(label) ? broadcastShape({known}, {size})[0]
                                            : unifyDims(known, size, fmt::format("the size of {}", label));
        }
    }
    contraction.result = labelsOf(equation.substr(arrow + 2), mostUnnamed);
    for (const char label : contraction.result) {
        if (!contraction.sizes.contains(label))
            fail("its result has the label {}, which no operand has", label);
        if (std::ranges::count(contraction.result, label) > 1)
            failNotKnownYet();
    }
    return contraction;
}

Types infer::einsum(const Operation& op) {
    const Contraction contraction = contractionOf(op);
    return {{op.element(variadic::first), contraction.shapeOf(contraction.result)}};
}

} // namespace gs
