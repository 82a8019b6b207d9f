#include "core/rewrite/draft.h"

#include <algorithm>

namespace gs {

Draft::Draft(Op op, std::span<const ValueRef> operands) {
    _node.op = op;
    for (const ValueRef operand : operands)
        _node.operands.push_back(operand.id());
}

Draft::Draft(const Node& foreign, std::span<const ValueRef> operands) : _node(foreign), _isForeign(true) {
    _node.operands.resize(operands.size());
    std::ranges::transform(operands, _node.operands.begin(), &ValueRef::id);
}

Draft& Draft::set(Slot slot, ValueRef operand) {
    if (operand && slot >= _node.operands.size())
        _node.operands.resize(slot + 1);
    if (slot < _node.operands.size())
        _node.operands[slot] = operand.id();
    return *this;
}

Draft& Draft::set(std::string_view attribute, const Attribute& value) {
    orFail(setAttribute(_node, attribute, value));
    return *this;
}

Draft& Draft::standFor(NodeRef original) {
    _original = original.id();
    _order = original->order;
    return *this;
}

Draft& Draft::retyped() {
    unversioned();
    _node.intermediates.clear();
    for (const std::string_view option :
         {attr::asymmetricInputs.name, attr::biasType.name, attr::powerOfTwoScales.name})
        _node.attributes.erase(option);
    return *this;
}

Draft& Draft::unversioned() {
    _node.version.reset();
    return *this;
}

} // namespace gs
