#pragma once

#include "passes/common/storage.h"
#include "passes/recurrent/sequence.h"

namespace gs::passes {

/// States stand in for the variables in which a fused layer remembers its state, in the way that the user chose.
class States {
public:
    struct Variable {
        ValueRef value;
        /// This is the width of one row of the batch.
        Dim width;
        std::string name;
        /// The unrolled layer keeps the state in this storage, which has no zero point.
        Storage storage;
    };

    static OrMiss<States> of(NodeRef layer, Builder& builder, const TimeAxis& time,
                             const std::vector<Variable>& variables);

    /// At first, these are the states that an invocation starts from. The cells replace them.
    std::span<ValueRef> current() { return _current; }
    /// This sees to it that the current states are what the next invocation finds.
    OrMiss<void> save();

private:
    States(Builder& builder, State mode) : _builder(&builder), _mode(mode) {}

    void readResources(const std::vector<Variable>& variables, const std::vector<Shape>& shapes);
    ValueRef handle(const std::string& name, const std::string& sharedName);

    Builder* _builder;
    State _mode;
    std::vector<ValueRef> _current;
    /// The homes are handles for `keep`, and inputs for `io`.
    std::vector<ValueRef> _homes;
};

/// This checks that the variable starts as zeros, and nothing but the layer knows of it. Its initialiser, if any, is
/// erased.
OrMiss<void> retireVariable(NodeRef layer, Builder& builder, ValueRef variable);
inline const Guards variableGuards = {
    "its state {\"given\"} is not a variable, which TFLite requires",
    "its state {\"c\"} is also used elsewhere",
    "it writes the layer's state",
    "its state {\"warm\"} does not start at zero, and runtimes disagree on what it then is",
};
inline const Guards stateGuards =
    Guards{"it has one timestep, so it most likely streams and needs its state",
           "it is in a loop or a branch, where runtimes disagree on how long its state lasts",
           "the size of its state is known only when the model runs"} +
    variableGuards + budgetGuards;

} // namespace gs::passes
