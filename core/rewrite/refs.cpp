#include "core/rewrite/refs.h"

#include "core/base/words.h"
#include "core/ops/effects.h"
#include "core/rewrite/patch_overlay.h"

#include <algorithm>

namespace gs {

const Value& ValueRef::operator*() const {
    if (!_id)
        raiseDefect("an operand is missing");
    return _overlay->view()[_id];
}

const Shape& ValueRef::shape() const {
    if (!(*this)->type.shape)
        fail("the rank of {} is unknown", inQuotes((*this)->name));
    return *(*this)->type.shape;
}

NodeRef ValueRef::producer() const {
    const NodeId id = _id ? _overlay->producer(_id) : NodeId();
    return id && !touchesState(_overlay->view(), _overlay->view()[id]) ? NodeRef(*_overlay, id) : NodeRef();
}

std::vector<NodeRef> ValueRef::users() const {
    if (!_overlay->model().find(_id))
        return {};
    std::vector<NodeRef> users;
    for (const Use& use : _overlay->model().uses(_id))
        users.emplace_back(*_overlay, use.node);
    std::ranges::sort(users, {}, &NodeRef::id);
    return users;
}

bool ValueRef::hasOneUse() const {
    return _overlay->model().find(_id) && _overlay->model().needs(_id) == 1 && _overlay->model().uses(_id).size() == 1;
}

bool ValueRef::isPinned() const {
    return _overlay->isPinned(_id);
}

const Node& NodeRef::peek() const {
    return _overlay->view()[_id];
}

const Node& NodeRef::operator*() const {
    _overlay->relyOn(_id);
    return peek();
}

ValueRef NodeRef::result(std::size_t index) const {
    return {*_overlay, index < peek().results.size() ? peek().results[index] : ValueId()};
}

std::vector<ValueRef> NodeRef::results() const {
    std::vector<ValueRef> results;
    for (const ValueId id : peek().results)
        results.emplace_back(*_overlay, id);
    return results;
}

ValueRef NodeRef::operator[](Slot slot) const {
    const Node& node = **this;
    return {*_overlay, slot < node.operands.size() ? node.operands[slot] : ValueId()};
}

std::vector<ValueRef> NodeRef::operands() const {
    std::vector<ValueRef> operands;
    for (const ValueId id : (*this)->operands)
        operands.emplace_back(*_overlay, id);
    return operands;
}

Operation NodeRef::operation() const {
    return {_overlay->view(), **this};
}

} // namespace gs
