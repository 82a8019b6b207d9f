#pragma once

#include "core/language/syntax.h"
#include "core/rewrite/builder.h"

namespace gs::language {

/// Bindings say what a rule's names stand for at one place.
struct Bindings {
    Indexed<Variable, ValueRef> tensors;
    /// A miss about a tensor points at this node: its producer in the match, or else its reader.
    Indexed<Variable, NodeRef> culprits;
    /// An entry is empty for a list or a string that the node does not have. `...$name` is bound to a Record.
    std::map<std::string, std::optional<Attribute>> attributes;
};

OrMiss<Bindings> match(const WrittenRule& rule, NodeRef root, Builder& builder);
OrMiss<void> checkConditions(const WrittenRule& rule, const Bindings& bindings, Builder& builder);
Outcome replace(const WrittenRule& rule, Bindings bindings, Builder& builder);

} // namespace gs::language
