#pragma once

#include "core/diff/distinctions.h"
#include "core/rewrite/pipeline.h"

namespace gs {

/// A Comparison shows another file as a change to the original.
struct Comparison {
    /// This is the name of the other file. It is not safe to print as it is.
    std::string otherName;
    /// The patch turns the original into the other model.
    Patch patch;
    /// A distinction's second node has the id that the patch gives it.
    std::vector<diff::Distinction> distinctions;
    /// The verdict is on the results of the two models. The nodes of its tensors have the patch's ids too.
    Verdict verdict;
};

using ComparisonId = Id<Comparison>;

/// A Comparer matches two unrelated models once, and then answers each question only if it is asked.
class Comparer {
public:
    Comparer(const Model& first, const Model& second);

    std::vector<diff::Distinction> findDistinctions() const;
    /// The options say whether and how the two models are run.
    Verdict compareResults(const RunOptions& options, SampleProgress progress = {}) const;
    /// The verdict is that of `compareResults`.
    Comparison makeComparison(std::string otherName, Verdict verdict) const;

private:
    const Model& _first;
    const Model& _second;
    diff::Matching _matching;
};

} // namespace gs
