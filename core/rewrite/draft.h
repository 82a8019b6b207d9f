#pragma once

#include "core/rewrite/refs.h"

namespace gs {

/// A Draft is a node that is not yet in the graph.
class Draft {
public:
    Draft(Op op, std::span<const ValueRef> operands);
    Draft(Op op, std::initializer_list<ValueRef> operands) : Draft(op, std::span(operands)) {}
    /// This makes a copy, which keeps the original's id if the patch removes that.
    explicit Draft(NodeRef original) : _node(*original), _original(original.id()) {}
    /// This copies a node from another graph or from a written rule. If that does not fit, the input is at fault.
    Draft(const Node& foreign, std::span<const ValueRef> operands);

    Op op() const { return _node.op; }
    /// This is the operand that the operator table marks as the data.
    ValueId data() const { return _node.operands.at(info(op()).dataSlot()); }

    Draft& set(Slot slot, ValueRef operand);
    template <class T>
    Draft& set(Key<T> key, std::type_identity_t<T> value) {
        if (!find(_node, key))
            raiseDefect("{} has no attribute {}", operatorNameOf(_node), key.name);
        orFail(gs::set(_node, key, std::move(value)));
        return *this;
    }
    Draft& set(std::string_view attribute, const Attribute& value);
    /// The new node will run where the original did, and not where the root does. It gets the original's id if the
    /// patch removes that.
    Draft& standFor(NodeRef original);
    /// The copy computes in other types than its original, so it loses the version and the options that went with
    /// those.
    Draft& retyped();
    /// The copy gets the lowest version that can do its job.
    Draft& unversioned();

private:
    friend class Builder;
    Node _node;
    NodeId _original;
    std::optional<Order> _order;
    bool _isForeign = false;
};

} // namespace gs
