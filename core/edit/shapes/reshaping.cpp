#include "core/edit/shapes/reshaping.h"

#include "core/ops/infer/operation.h"

#include <algorithm>

namespace gs::edit {
namespace {

Run runOf(const Shape& shape, std::size_t axis) {
    return {sizeOf(std::span(shape).first(axis)), shape[axis]};
}

bool overlap(Run a, Run b) {
    return a.before < b.before * b.size && b.before < a.before * a.size;
}

} // namespace

std::vector<RunPlace> placesOf(Run run, const Shape& shape) {
    std::vector<RunPlace> places;
    for (std::size_t axis = 0; axis < shape.size() && run.before > 0 && run.size > 0; ++axis) {
        const Run candidate = runOf(shape, axis);
        if (candidate.before <= 0 || run.before % candidate.before != 0)
            break;
        const RunPlace place{axis, run.before / candidate.before};
        if (candidate.size == dynamicDim ? place.outer == 1 : candidate.size % (place.outer * run.size) == 0)
            places.push_back(place);
    }
    std::ranges::stable_sort(places, std::greater(), [&](RunPlace place) {
        return std::pair(shape[place.axis] == run.size, place.outer == 1);
    });
    return places;
}

void SizeMemory::note(const Resizing& tensor) {
    const auto& [before, after] = tensor;
    for (std::size_t axis = 0; axis + 1 < before.size() && before.size() == after.size(); ++axis)
        if (before[axis] != after[axis] || before[axis + 1] != after[axis + 1])
            _changes[{before[axis], before[axis + 1]}].emplace(after[axis], after[axis + 1]);
}

std::optional<SizeMemory::Pair> SizeMemory::recall(Pair before) const {
    const auto found = _changes.find(before);
    return found != _changes.end() && found->second.size() == 1 ? std::optional(*found->second.begin()) : std::nullopt;
}

std::optional<Shape> followReshape(const Resizing& input, const Shape& target, std::optional<std::size_t> inferredAxis,
                                   const SizeMemory& memory) {
    // A changed dimension that lies within one of the target takes that one along.
    Shape followed = target;
    std::vector<Run> cutApart;
    for (std::size_t axis = 0; axis < input.before.size(); ++axis) {
        if (input.before[axis] == input.after[axis])
            continue;
        const Run run = runOf(input.before, axis);
        const bool staysInPlace =
            axis < target.size() && runOf(target, axis).before == run.before && target[axis] == run.size;
        const std::vector<RunPlace> places = staysInPlace ? std::vector{RunPlace{axis}} : placesOf(run, target);
        if (run.size > 0 && !places.empty() && followed[places[0].axis] % run.size == 0)
            followed[places[0].axis] = productOf(followed[places[0].axis] / run.size, input.after[axis]);
        else
            cutApart.push_back(run);
    }
    if (cutApart.empty())
        return followed;

    // Otherwise the target may spell an image that was flattened earlier.
    const Dim count = sizeOf(input.after);
    std::set<Shape> recalled;
    for (std::size_t axis = 0; axis + 1 < target.size(); ++axis) {
        const std::optional<SizeMemory::Pair> sizes = memory.recall({target[axis], target[axis + 1]});
        Shape candidate = followed;
        if (sizes)
            std::tie(candidate[axis], candidate[axis + 1]) = *sizes;
        if (sizes && sizeOf(candidate) == count)
            recalled.insert(candidate);
    }
    if (recalled.size() == 1)
        return *recalled.begin();

    if (!inferredAxis || cutApart.size() > 1 || !overlap(cutApart[0], runOf(target, *inferredAxis)))
        return std::nullopt;
    followed[*inferredAxis] = 1;
    const Dim rest = sizeOf(followed);
    if (rest == 0 || count % rest != 0)
        return std::nullopt;
    followed[*inferredAxis] = count / rest;
    return followed;
}

} // namespace gs::edit
