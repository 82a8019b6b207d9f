#include "passes/common/frozen.h"

#include "core/interpreter/interpreter.h"
#include "core/interpreter/kernels/kernels.h"

namespace gs::passes {

std::optional<Tensor> frozenValueOf(ValueRef value, Builder& builder) {
    constexpr std::size_t mostOperators = 32;
    const Model& model = builder.model();
    std::set<NodeId> nodes;
    for (std::vector<ValueId> pending{value.id()}; !pending.empty();) {
        const ValueId id = pending.back();
        pending.pop_back();
        if (!id || (model[id].isPlainConstant() && !model[id].isVariable))
            continue;
        const NodeId source = model.producer(id);
        if (!source || nodes.size() == mostOperators || info(model[source].op).effect != Effect::Pure ||
            !hasKernel(model[source].op))
            return std::nullopt;
        if (nodes.insert(source).second)
            pending.insert(pending.end(), model[source].operands.begin(), model[source].operands.end());
    }
    if (nodes.empty())
        return tensorOf(*value);
    for (const NodeId id : nodes)
        builder.relyOn(builder.ref(id));
    const Program program = Program::ofNodes(model, nodes, std::array{value.id()});
    return Interpreter({}, Interpreter::Products::Portable).invoke(program, {}).at(0);
}

std::optional<Floats> frozenFloatsOf(ValueRef value, Builder& builder) {
    const std::optional<Tensor> tensor =
        value.element() == ElementType::Float32 ? frozenValueOf(value, builder) : std::nullopt;
    return tensor ? std::optional(tensor->data.elements<float>(tensor->count())) : std::nullopt;
}

} // namespace gs::passes
