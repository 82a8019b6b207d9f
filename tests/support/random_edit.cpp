#include "tests/support/random_edit.h"

#include "core/ops/excerpt.h"

namespace gs::test {

Result<Edit> randomEdit(const Model& model, Random& random) {
    const auto anyOf = [&](const auto& items) {
        return *std::next(items.begin(), static_cast<std::ptrdiff_t>(random.below(items.size())));
    };
    const GraphId graph = model.mainGraph();
    const ValueId tensor = anyOf(model.valuesOf(graph));
    if (model.nodesOf(graph).empty())
        return edit::insert(model, Op::Tanh, tensor);
    const NodeId node = anyOf(model.nodesOf(graph));
    const edit::Socket socket{node, random.below(model[node].operands.size() + 1)};
    const auto kind = static_cast<edit::PortKind>(random.below(2));
    const ValueId port = anyOf(model[graph].outputs);
    const auto size = static_cast<Dim>(1 + random.below(3));
    switch (random.below(18)) {
    case 0: return edit::erase(model, {node});
    case 1: return edit::bypass(model, {node, anyOf(model.nodesOf(graph))});
    case 2: return edit::rewire(model, socket, tensor);
    case 3: return edit::rewire(model, {{}, 0}, tensor);
    case 4: return edit::disconnect(model, socket);
    case 5: return edit::connectConstant(model, socket);
    case 6:
        return edit::insert(model, anyOf(std::array{Op::Relu, Op::Mul, Op::Conv2D, Op::Reshape, Op::Split}), tensor);
    case 7: return edit::duplicate(model, {node, anyOf(model.nodesOf(graph))});
    case 8:
        return excerptOf(model, {node}).and_then([&](const Excerpt& part) {
            return edit::paste(model, graph, part.model, tensor);
        });
    case 9: return edit::setAttribute(model, node, "fused_activation_function", size);
    case 10: return edit::rename(model, tensor, fmt::format("<{}>\n", random.below(20)));
    case 11: return edit::setType(model, tensor, {model[tensor].type.element, Shape{size, 2}});
    case 12: return edit::setQuantization(model, tensor, {{0.5F}, {0}});
    case 13:
        return edit::setValues(model, tensor, {ElementType::Float32, Shape{1}},
                               Bytes::from(Floats{random.symmetric()}));
    case 14: return edit::addPort(model, kind, tensor);
    case 15: return edit::removePort(model, edit::PortKind::Output, port);
    case 16: return edit::movePort(model, edit::PortKind::Output, port, -1);
    default: return edit::setBatchSize(model, graph, size);
    }
}

} // namespace gs::test
