#include "core/interpreter/kernels/kernels.h"
#include "core/ir/assembly.h"
#include "core/language/applying.h"
#include "core/ops/inference.h"
#include "core/verify/model_check.h"

#include <algorithm>

namespace gs::language {
namespace {

/// The results of a node whose operands are these constants.
std::vector<Tensor> computeResults(Node node, const std::vector<ValueRef>& operands,
                                   const std::vector<Value>& results) {
    Assembly parts{.graphs = {Graph()}};
    const auto add = [&](Value value) {
        value.graph = GraphId(0);
        value.details = {};
        parts.values.push_back(std::move(value));
        return ValueId(parts.values.size() - 1);
    };
    node.graph = GraphId(0);
    std::ranges::transform(operands, node.operands.begin(),
                           [&](ValueRef operand) { return operand ? add(*operand) : ValueId(); });
    std::ranges::transform(results, node.results.begin(), add);
    parts.nodes.push_back(std::move(node));
    return evaluate(orFail(assemble(std::move(parts))), NodeId(0));
}

class Replacer {
public:
    Replacer(const WrittenRule& rule, Bindings bindings, Builder& builder)
        : _rule(rule), _bound(std::move(bindings)), _builder(builder) {}

    Outcome run() {
        for (const Statement& statement : _rule.replacement) {
            GS_CHECK(std::holds_alternative<Call>(statement.source) ? addCall(statement)
                                                                    : give(statement.results[0], tensorFor(statement)));
        }
        _builder.assign(_olds, _news);
        return _builder.finishWithoutRoot();
    }

private:
    /// The root's results are bound from the start, and all other names of a replacement are new.
    bool isReplaced(Variable result) const { return static_cast<bool>(_bound.tensors[result]); }

    ValueRef tensorFor(const Statement& statement) {
        const std::string name = _builder.scopeName(_rule.names[statement.results[0]]);
        if (const auto* other = std::get_if<Variable>(&statement.source))
            return _bound.tensors[*other];
        if (const auto* constant = std::get_if<Value>(&statement.source))
            return _builder.constant(name, *constant);
        const std::string& blank = std::get<Blank>(statement.source).name;
        const Attribute value = _bound.attributes.at(blank).value_or(Ints());
        if (!value.as<float>() && !value.as<std::int64_t>() && !value.as<Ints>())
            fail("${} is no number, and so cannot be a constant", blank);
        return value.as<float>()  ? _builder.floats(name, {}, {*value.as<float>()})
               : value.as<Ints>() ? _builder.integers(*value.as<Ints>())
                                  : _builder.integer(*value.as<std::int64_t>());
    }

    /// Where the original has a dynamic dimension, so must its replacement.
    OrMiss<void> expectSameType(Variable result, const TensorType& type) const {
        const TensorType& old = _bound.tensors[result]->type;
        const auto fits = [](Dim was, Dim now) { return was == now || now == dynamicDim; };
        if (old.element != type.element || !type.shape ||
            (old.shape && !std::ranges::equal(*old.shape, *type.shape, fits) && !refinesOnly(result, type)))
            return miss(_builder.root(), "the replacement makes {} {}, but it is {}", _rule.names[result],
                        toString(type), toString(old));
        return {};
    }

    /// A file may declare less than follows from the operands.
    bool refinesOnly(Variable result, const TensorType& type) const {
        const Types original = inferTypes(_builder.root().operation()).value_or(Types());
        return compatible(_bound.tensors[result]->type, type) && std::ranges::count(original, type) > 0;
    }

    OrMiss<void> give(Variable result, ValueRef tensor) {
        if (isReplaced(result)) {
            GS_CHECK(expectSameType(result, tensor->type));
            GS_CHECK(expectSameScale(*_bound.tensors[result], *tensor));
            _olds.push_back(_bound.tensors[result]);
            _news.push_back(tensor);
        }
        _bound.tensors[result] = tensor;
        return {};
    }

    OrMiss<void> expectSameScale(const Value& a, const Value& b) const {
        if (a.type.element != ElementType::Float32 &&
            (!a.quantization.sameMeaning(b.quantization) || a.quantization.scale.size() > 1))
            return miss(_builder.root(), "the replacement would pass stored numbers on to a tensor of another scale");
        return {};
    }

    Node nodeFor(const Call& call, std::size_t resultCount) const {
        Node node{.op = call.op, .results = {resultCount, ValueId(0)}};
        if (call.op == Op::Shape)
            orFail(set(node, attr::outType, ElementType::Int32));
        if (call.rest) {
            const std::optional<Attribute>& rest = _bound.attributes.at(call.rest->name);
            if (!rest || !rest->as<Record>())
                fail("${} is one attribute, not the rest of them", call.rest->name);
            for (const auto& [name, value] : *rest->as<Record>())
                orFail(setAttribute(node, name, value));
        }
        for (const auto& [name, given] : call.attributes) {
            const auto* blank = std::get_if<Blank>(&given);
            if (const std::optional<Attribute> value =
                    blank ? _bound.attributes.at(blank->name) : std::optional(std::get<Attribute>(given)))
                orFail(setAttribute(node, name, *value));
        }
        node.operands.resize(call.operands.size(), ValueId(0));
        return node;
    }

    /// How the results are to be declared.
    OrMiss<std::vector<Value>> resultsOf(const Statement& statement, Node node,
                                         const std::vector<ValueRef>& operands) const {
        std::vector<Operation::Operand> known;
        for (const ValueRef operand : operands) {
            node.operands[known.size()] = operand.id();
            known.push_back(operand ? Operation::Operand::of(*operand) : Operation::Operand());
        }
        const Result<Types> types = inferTypes(Operation(node, std::move(known)));
        if (!types || types->empty())
            return miss(_builder.root(), "the replacement's {} {}", operatorNameOf(node),
                        types ? "has a result whose type cannot be inferred"
                              : "would be malformed: " + types.error().message);
        std::vector<Value> results;
        for (std::size_t index = 0; index < types->size(); ++index) {
            const Variable name = statement.results[index];
            Value& result = results.emplace_back(isReplaced(name) ? *_bound.tensors[name] : Value());
            const std::optional<TensorType> written = isReplaced(name) ? result.type : statement.types[index];
            result.type = (*types)[index];
            if (result.type.element == ElementType::Unknown && written)
                result.type.element = written->element;
            if (result.type.element == ElementType::Unknown ||
                (!isReplaced(name) && written && !compatible(*written, result.type)))
                return miss(_builder.root(), "the type of {} must be written as it comes out, with the shape {}",
                            _rule.names[name], toString(result.type.shape.value_or(Shape())));
            GS_CHECK(isReplaced(name) ? expectSameType(name, result.type) : OrMiss<void>());
            GS_CHECK(settleScale(result, isReplaced(name), node.op, operands));
        }
        return results;
    }

    OrMiss<void> settleScale(Value& result, bool isDeclared, Op op, const std::vector<ValueRef>& operands) const {
        for (const ValueRef operand : operands) {
            if (!operand || operand.element() != result.type.element || operand.element() == ElementType::Float32)
                continue;
            if (!info(op).has(Trait::MovesData)) {
                if (!operand->quantization.scale.empty() && result.quantization.scale.empty())
                    return miss(_builder.root(), "the replacement's {} would need a scale for its result",
                                info(op).name);
                continue;
            }
            if (!std::exchange(isDeclared, true))
                result.quantization = operand->quantization;
            GS_CHECK(expectSameScale(result, *operand));
        }
        return {};
    }

    OrMiss<void> addCall(const Statement& statement) {
        const Call& call = std::get<Call>(statement.source);
        std::vector<ValueRef> operands(call.operands.size());
        std::ranges::transform(call.operands, operands.begin(),
                               [&](Variable name) { return _bound.tensors.valueAt(name); });
        const Node node = nodeFor(call, statement.results.size());
        GS_TRY(results, resultsOf(statement, node, operands));
        std::vector<ValueRef> made(results.size());
        std::ranges::transform(statement.results, made.begin(), [&](Variable name) { return _bound.tensors[name]; });
        const auto isFixed = [](ValueRef operand) {
            return !operand || (operand.isConstant() && operand->quantization.more.empty());
        };
        const auto isStored = [](const Value& result) {
            return isStoredAsIs(result.type.element) && result.quantization.scale.empty();
        };
        if (std::ranges::any_of(made, [](ValueRef old) { return bool(old); }))
            made = _builder.define(made, Draft(node, operands));
        else if (!hasKernel(call.op) || !std::ranges::all_of(operands, isFixed) ||
                 !std::ranges::all_of(results, isStored))
            made = _builder.addMany(Draft(node, operands), namesOf(statement), results);
        else
            GS_CHECK(fold(statement, computeResults(node, operands, results), made));
        for (std::size_t index = 0; index < made.size(); ++index)
            _bound.tensors[statement.results[index]] = made[index];
        return {};
    }

    OrMiss<void> fold(const Statement& statement, const std::vector<Tensor>& results,
                      std::vector<ValueRef>& constants) {
        for (std::size_t index = 0; index < results.size(); ++index) {
            GS_CHECK(_builder.affords(0, static_cast<double>(results[index].data.size())));
            constants[index] =
                _builder.constant(_builder.scopeName(_rule.names[statement.results[index]]), results[index]);
        }
        return {};
    }

    std::vector<std::string> namesOf(const Statement& statement) const {
        std::vector<std::string> names(statement.results.size());
        std::ranges::transform(statement.results, names.begin(), [&](Variable result) { return _rule.names[result]; });
        return names;
    }

    const WrittenRule& _rule;
    Bindings _bound;
    Builder& _builder;
    /// The root's results that become tensors which are there already.
    std::vector<ValueRef> _olds;
    std::vector<ValueRef> _news;
};

} // namespace

Outcome replace(const WrittenRule& rule, Bindings bindings, Builder& builder) {
    return Replacer(rule, std::move(bindings), builder).run();
}

} // namespace gs::language
