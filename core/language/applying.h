#pragma once

#include "core/language/syntax.h"
#include "core/rewrite/builder.h"

namespace gs::language {

struct BoundTensor {
    ValueRef tensor;
    /// A miss about the tensor points at this node: its producer in the match, or else its reader.
    NodeRef culprit;
};

/// Bindings say what a rule's names stand for at one place.
struct Bindings {
    const WrittenRule* rule = nullptr;
    /// A name that is no list has one tensor.
    std::map<Variable, std::vector<BoundTensor>> tensors;
    /// An entry is empty for a list or a string that the node does not have. `...$name` is bound to a Record.
    std::map<std::string, std::optional<Attribute>> attributes;
    /// Somewhere, the operands of a commutative operator stand the other way round than in the rule.
    bool isSwapped = false;

    /// The index counts in a list, and means nothing for one tensor.
    const BoundTensor& at(Variable variable, std::size_t index) const {
        return tensors.at(variable).at(rule->lists.contains(variable) ? index : 0);
    }
    /// The result is the length of the lists among the names, or 1 if there are none. They must all have the same.
    Result<std::size_t> commonLengthOf(std::span<const Variable> variables) const;
};

/// This tries each way in which the rule can fit, until its conditions hold too. The miss is from the nearest try.
OrMiss<Bindings> match(const WrittenRule& rule, NodeRef root, Builder& builder);

/// A FailedCondition says which of the rule's conditions was the first not to hold.
struct FailedCondition {
    std::size_t position = 0;
    Miss miss;
};
std::optional<FailedCondition> checkConditions(const Bindings& bindings, Builder& builder);

Outcome replace(Bindings bindings, Builder& builder);

} // namespace gs::language
