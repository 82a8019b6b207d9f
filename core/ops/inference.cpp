#include "core/ops/inference.h"

#include "core/base/limits.h"
#include "core/base/words.h"
#include "core/ops/dialect.h"

#include <algorithm>

namespace gs {
namespace {

void checkCount(std::span<const Parameter> parameters, std::span<const ValueId> given, std::string_view noun) {
    if (!isVariadic(parameters) && given.size() > parameters.size())
        fail("it takes {}, but has {}", formatCount(parameters.size(), noun), given.size());
    for (std::size_t index = 0; index < parameters.size(); ++index)
        if (parameters[index].arity == Parameter::Arity::One && (index >= given.size() || !given[index]))
            fail("its {} {} is missing", noun, parameters[index].name);
}

/// A file that needs lowering declares no type for the result of an operator that Graphstep does not know.
void expectKnownElements(const Operation& operation) {
    for (const Slot slot : operation.slots())
        if (operation.has(slot) && operation.element(slot) == ElementType::Unknown)
            failNotKnownYet();
}

void checkResultShape(const TensorType& type) {
    if (!type.shape)
        return;
    const auto isHuge = [](Dim dim) { return !std::in_range<std::int32_t>(dim); };
    if (type.shape->size() > limits::rank || std::ranges::any_of(*type.shape, isHuge))
        fail("its result would have the impossible shape {}", shortenText(toString(*type.shape)));
    // This fails if there are too many elements.
    sizeOf(*type.shape);
}

} // namespace

void checkArity(const Node& node) {
    checkCount(info(node.op).operands, node.operands, "operand");
    checkCount(info(node.op).results, node.results, "result");
}

Result<Types> inferTypes(const Operation& operation) {
    const Node& node = operation.node();
    Result<Types> types = capture([&] {
        checkArity(node);
        if (needsLowering(node.op))
            expectKnownElements(operation);
        Types inferred = info(node.op).infer(operation);
        if (!inferred.empty() && inferred.size() != node.results.size())
            fail("it gives {}, but has {}", formatCount(inferred.size(), "result"), node.results.size());
        std::ranges::for_each(inferred, checkResultShape);
        return inferred;
    });
    if (!types && types.error().kind == ErrorKind::NotKnownYet)
        return Types();
    return types;
}

std::optional<std::string> conflictOf(const Value& declared, TensorType inferred) {
    // Quantized operators may widen or narrow their results.
    if (inferred.element == ElementType::Unknown || !declared.quantization.scale.empty())
        inferred.element = declared.type.element;
    if (compatible(declared.type, inferred))
        return std::nullopt;
    return fmt::format("its result {} is declared as {}, but comes out as {}", inQuotes(declared.name),
                       toString(declared.type), toString(inferred));
}

std::optional<std::string> diagnose(const Overlay& model, const Node& node) {
    const Result<Types> types = inferTypes(Operation(model, node));
    if (!types)
        return types.error().message;
    for (std::size_t index = 0; index < types->size(); ++index)
        if (auto conflict = conflictOf(model[node.results[index]], (*types)[index]))
            return conflict;
    return std::nullopt;
}

} // namespace gs
