#include "core/rewrite/refs.h"

#include "core/base/words.h"
#include "core/ops/effects.h"
#include "core/rewrite/draftboard.h"

#include <algorithm>

namespace gs {

const Value& ValueRef::operator*() const {
    if (!_id)
        fail("an operand is missing");
    return _board->view()[_id];
}

const Shape& ValueRef::shape() const {
    if (!(*this)->type.shape)
        fail("the rank of {} is unknown", inQuotes((*this)->name));
    return *(*this)->type.shape;
}

NodeRef ValueRef::producer() const {
    const NodeId id = _id ? _board->producer(_id) : NodeId();
    return id && !touchesState(_board->view(), _board->view()[id]) ? NodeRef(*_board, id) : NodeRef();
}

std::vector<NodeRef> ValueRef::users() const {
    std::vector<NodeRef> users;
    for (const Use& use : _board->model().find(_id) ? _board->model().uses(_id) : std::span<const Use>())
        users.emplace_back(*_board, use.node);
    std::ranges::sort(users, {}, &NodeRef::id);
    return users;
}

bool ValueRef::hasOneUse() const {
    return _board->model().find(_id) && _board->model().needs(_id) == 1 && _board->model().uses(_id).size() == 1;
}

bool ValueRef::isPort() const {
    return _board->isPinned(_id);
}

const Node& NodeRef::peek() const {
    return _board->view()[_id];
}

const Node& NodeRef::operator*() const {
    _board->relyOn(_id);
    return peek();
}

ValueRef NodeRef::result(std::size_t index) const {
    return {*_board, index < peek().results.size() ? peek().results[index] : ValueId()};
}

std::vector<ValueRef> NodeRef::results() const {
    std::vector<ValueRef> results;
    for (const ValueId id : peek().results)
        results.emplace_back(*_board, id);
    return results;
}

ValueRef NodeRef::operator[](Slot slot) const {
    const Node& node = **this;
    return {*_board, slot < node.operands.size() ? node.operands[slot] : ValueId()};
}

std::vector<ValueRef> NodeRef::operands() const {
    std::vector<ValueRef> operands;
    for (const ValueId id : (*this)->operands)
        operands.emplace_back(*_board, id);
    return operands;
}

Operation NodeRef::operation() const {
    return {_board->view(), **this};
}

} // namespace gs
