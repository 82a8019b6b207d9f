#pragma once

#include "core/ops/attributes.h"
#include "core/ops/infer/operation.h"
#include "core/ops/parameters.h"

namespace gs {

class PatchOverlay;
class NodeRef;

/// A ValueRef is a rule's handle on a value. Asking an absent one for anything but its truth is a Defect.
class ValueRef {
public:
    ValueRef() = default;
    ValueRef(PatchOverlay& overlay, ValueId id) : _overlay(&overlay), _id(id) {}

    explicit operator bool() const { return static_cast<bool>(_id); }
    bool operator==(const ValueRef& other) const { return _id == other._id; }
    ValueId id() const { return _id; }
    const Value& operator*() const;
    const Value* operator->() const { return &**this; }

    ElementType element() const { return (*this)->type.element; }
    /// An unknown rank ends the rule with a miss.
    const Shape& shape() const;
    bool hasStaticShape() const { return (*this)->type.shape && isStatic(shape()); }
    bool isConstant() const { return *this && (*this)->isPlainConstant(); }

    /// The producer is absent for an input or a constant, and for a node that touches state, through which no rule may
    /// look.
    NodeRef producer() const;
    /// These are the readers in the model before the patch, oldest first. A node appears once for each operand.
    std::vector<NodeRef> users() const;
    /// This tells whether one operand is all that needs the value.
    bool hasOneUse() const;
    /// A value is pinned if something other than an operand needs it, most often because it is an output.
    bool isPinned() const;

private:
    PatchOverlay* _overlay = nullptr;
    ValueId _id;
};

/// A NodeRef is a rule's handle on a node. Looking at its operands or attributes makes the rule rely on it: the node
/// must be well-formed, and it becomes part of the region in which the step is checked.
class NodeRef {
public:
    NodeRef() = default;
    NodeRef(PatchOverlay& overlay, NodeId id) : _overlay(&overlay), _id(id) {}

    explicit operator bool() const { return static_cast<bool>(_id); }
    bool operator==(const NodeRef& other) const { return _id == other._id; }
    NodeId id() const { return _id; }

    template <class... Ops>
    bool is(Ops... ops) const {
        return *this && ((peek().op == ops) || ...);
    }
    /// This tells whether the node has that operator, or a twin of it.
    bool actsAs(Op twin) const { return *this && info(op()).twin == twin; }
    bool has(Trait trait) const { return *this && info(op()).has(trait); }
    Op op() const { return peek().op; }
    std::string title() const { return titleOf(peek()); }
    ValueRef result(std::size_t index = 0) const;
    std::vector<ValueRef> results() const;

    const Node& operator*() const;
    const Node* operator->() const { return &**this; }
    /// The result is absent for an omitted operand.
    ValueRef operator[](Slot slot) const;
    template <class T>
    T operator[](Key<T> key) const {
        return get(**this, key);
    }
    /// The input is the operand that the operator table marks as the data.
    ValueRef input() const { return (*this)[info(op()).dataSlot()]; }
    /// The activation is `None` also for an operator that cannot have a fused one.
    Activation activation() const { return fusedActivationOf(**this); }
    std::vector<ValueRef> operands() const;
    Operation operation() const;

private:
    const Node& peek() const;

    PatchOverlay* _overlay = nullptr;
    NodeId _id;
};

} // namespace gs
