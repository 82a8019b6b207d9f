#pragma once

#include "passes/recurrent/sequence.h"

namespace gs::passes {

/// Stands in for the variables in which a fused layer remembers its state, in the way that the user chose.
class States {
public:
    struct Variable {
        ValueRef value;
        /// Of one row of the batch.
        Dim width;
        std::string name;
    };

    static OrMiss<States> of(NodeRef layer, Builder& builder, const TimeAxis& time,
                             const std::vector<Variable>& variables);

    /// At first the states that an invocation starts from. The cells replace them.
    std::span<ValueRef> current() { return _current; }
    /// Sees to it that the current states are what the next invocation finds.
    OrMiss<void> save();

private:
    States(Builder& builder, State mode) : _builder(&builder), _mode(mode) {}

    void readResources(const std::vector<Variable>& variables, const std::vector<Shape>& shapes);
    ValueRef handle(const std::string& name, const std::string& sharedName);

    Builder* _builder;
    State _mode;
    std::vector<ValueRef> _current;
    /// Handles for `keep`, and inputs for `io`.
    std::vector<ValueRef> _homes;
};

/// That the variable starts as zeros, and nothing but the layer knows of it. Its initialiser, if any, is erased.
OrMiss<void> retireVariable(NodeRef layer, Builder& builder, ValueRef variable);

} // namespace gs::passes
