#include "core/interpreter/kernels/kernels.h"
#include "core/ir/assembly.h"
#include "core/language/evaluating.h"
#include "core/ops/dialect.h"
#include "core/ops/inference.h"
#include "core/verify/model_check.h"

#include <algorithm>
#include <cmath>

namespace gs::language {
namespace {

/// This gives the results of a node whose operands are these constants.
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
    return gs::evaluate(orFail(assemble(std::move(parts))), NodeId(0));
}

bool fitsInt32(double number) {
    return number == std::trunc(number) && std::abs(number) <= std::numeric_limits<std::int32_t>::max();
}

Tensor constantFrom(const Evaluation& evaluated) {
    const std::vector<double>& numbers = evaluated.numbers;
    if (evaluated.word || (evaluated.isInteger && !std::ranges::all_of(numbers, fitsInt32)))
        fail("a constant of the replacement comes to neither floats nor 32-bit integers");
    if (evaluated.isInteger)
        return {{ElementType::Int32, evaluated.shape},
                Bytes::from(std::vector<std::int32_t>(numbers.begin(), numbers.end()))};
    return {{ElementType::Float32, evaluated.shape}, Bytes::from(Floats(numbers.begin(), numbers.end()))};
}

/// A list of one number also serves where the attribute is one number.
Attribute attributeFrom(const Evaluation& evaluated, const FieldSpec& field) {
    if (evaluated.word)
        fail("{} cannot be the word {}", field.name, *evaluated.word);
    List items;
    for (const double number : evaluated.numbers)
        items.push_back(fitsInt32(number) ? Attribute(static_cast<std::int64_t>(number))
                                          : Attribute(static_cast<float>(number)));
    return !field.isVector && items.size() == 1 ? items[0] : packSequence(std::move(items));
}

class Replacer {
public:
    Replacer(Bindings bindings, Builder& builder)
        : _rule(*bindings.rule), _bound(std::move(bindings)), _builder(builder) {}

    Outcome run() {
        for (const Statement& statement : _rule.replacement) {
            GS_CHECK(std::holds_alternative<Call>(statement.source) ? addCalls(statement) : addTensors(statement));
        }
        _builder.assign(_olds, _news);
        return _builder.finishWithoutRoot();
    }

private:
    /// A Target is one result that a statement defines.
    struct Target {
        const Declaration* declared;
        /// This is the result of the root that it replaces, if any.
        ValueRef old;
    };

    const std::string& nameOf(const Target& target) const { return _rule.names[target.declared->variable]; }

    /// The root's results are bound from the start, and all other names of a replacement are new.
    OrMiss<std::vector<Target>> targetsFor(const Declaration& declared, std::size_t count) const {
        std::vector<Target> targets(count, {&declared, {}});
        const auto replaced = _bound.tensors.find(declared.variable);
        if (replaced == _bound.tensors.end())
            return targets;
        if (replaced->second.size() != count)
            return miss(_builder.root(), "the replacement gives {} {} tensors, but it has {}",
                        _rule.names[declared.variable], count, replaced->second.size());
        for (std::size_t index = 0; index < count; ++index)
            targets[index].old = replaced->second[index].tensor;
        return targets;
    }

    void bind(Variable variable, std::span<const ValueRef> tensors) {
        std::vector<BoundTensor>& entries = _bound.tensors[variable];
        entries.clear();
        for (const ValueRef tensor : tensors)
            entries.push_back({tensor, _builder.root()});
    }

    std::vector<ValueRef> tensorsOf(Variable variable) const {
        std::vector<ValueRef> tensors;
        std::ranges::transform(_bound.tensors.at(variable), std::back_inserter(tensors), &BoundTensor::tensor);
        return tensors;
    }

    std::vector<ValueRef> tensorsFor(const Statement& statement) {
        const std::string name = _builder.scopeName(_rule.names[statement.results[0].variable]);
        if (const auto* other = std::get_if<Variable>(&statement.source))
            return tensorsOf(*other);
        if (const auto* constant = std::get_if<Value>(&statement.source))
            return {_builder.constant(name, *constant)};
        const Evaluation evaluated =
            orFail(evaluate(std::get<Expression>(statement.source), _bound, 0, _builder.model()));
        return {_builder.constant(name, constantFrom(evaluated))};
    }

    OrMiss<void> addTensors(const Statement& statement) {
        const std::vector<ValueRef> tensors = tensorsFor(statement);
        GS_TRY(targets, targetsFor(statement.results[0], tensors.size()));
        for (std::size_t index = 0; index < targets.size(); ++index) {
            if (!targets[index].old)
                continue;
            GS_CHECK(expectSameType(targets[index], tensors[index]->type));
            GS_CHECK(expectSameScale(*targets[index].old, *tensors[index]));
            _olds.push_back(targets[index].old);
            _news.push_back(tensors[index]);
        }
        bind(statement.results[0].variable, tensors);
        return {};
    }

    /// Where the original has a dynamic dimension, so must its replacement.
    OrMiss<void> expectSameType(const Target& target, const TensorType& type) const {
        const TensorType& old = target.old->type;
        const auto fits = [](Dim was, Dim now) { return was == now || now == dynamicDim; };
        if (old.element != type.element || !type.shape ||
            (old.shape && !std::ranges::equal(*old.shape, *type.shape, fits) && !refinesOnly(old, type)))
            return miss(_builder.root(), "the replacement makes {} {}, but it is {}", nameOf(target), toString(type),
                        toString(old));
        return {};
    }

    /// A file may declare less than follows from the operands.
    bool refinesOnly(const TensorType& old, const TensorType& type) const {
        const Types original = inferTypes(_builder.root().operation()).value_or(Types());
        return compatible(old, type) && std::ranges::count(original, type) > 0;
    }

    OrMiss<void> expectSameScale(const Value& a, const Value& b) const {
        if (a.type.element != ElementType::Float32 &&
            (!a.quantization.sameMeaning(b.quantization) || a.quantization.scale.size() > 1))
            return miss(_builder.root(), "the replacement would pass stored numbers on to a tensor of another scale");
        return {};
    }

    std::optional<Attribute> valueOf(const Expression& given, const FieldSpec& field, std::size_t index) const {
        if (const auto* blank = given.as<Blank>())
            return _bound.attributes.at(blank->name);
        if (const auto* plain = given.as<Attribute>())
            return *plain;
        return attributeFrom(orFail(evaluate(given, _bound, index, _builder.model())), field);
    }

    Node nodeFor(const Call& call, std::size_t index) const {
        Node node{.op = call.op};
        if (call.op == Op::Shape)
            orFail(set(node, attr::outType, ElementType::Int32));
        if (call.rest) {
            const std::optional<Attribute>& rest = _bound.attributes.at(call.rest->name);
            if (!rest || !rest->as<Record>())
                fail("${} is one attribute, not the rest of them", call.rest->name);
            for (const auto& [name, value] : *rest->as<Record>())
                orFail(setAttribute(node, name, value));
        }
        for (const auto& [name, given] : call.attributes)
            if (const std::optional<Attribute> value = valueOf(given, *info(call.op).options->find(name), index))
                orFail(setAttribute(node, name, *value));
        return node;
    }

    /// The result is the new tensor as the rule declares it, but with the type that inference has found.
    OrMiss<Value> declare(const Target& target, const TensorType& inferred, std::size_t index) const {
        const Declaration& declared = *target.declared;
        const ValueRef model = target.old || !declared.like ? target.old : _bound.at(declared.like, index).tensor;
        Value result =
            target.old ? *target.old : Value{.quantization = model ? model->quantization : declared.quantization};
        result.type = inferred;
        // A quantized operator may also widen or narrow its result.
        const bool isOpen =
            inferred.element == ElementType::Unknown || (!target.old && !result.quantization.scale.empty());
        if (isOpen && (model || declared.type))
            result.type.element = model ? model.element() : declared.type->element;
        if (result.type.element == ElementType::Unknown ||
            (!target.old && declared.type && !compatible(*declared.type, result.type)))
            return miss(_builder.root(), "the type of {} must be written as it comes out, with the shape {}",
                        nameOf(target), toString(result.type.shape.value_or(Shape())));
        GS_CHECK(target.old ? expectSameType(target, result.type) : OrMiss<void>());
        return result;
    }

    OrMiss<std::vector<Value>> resultsOf(const Node& node, const std::vector<ValueRef>& operands,
                                         std::span<const Target> targets, std::size_t index) const {
        std::vector<Operation::Operand> known;
        known.reserve(operands.size());
        for (const ValueRef operand : operands)
            known.push_back(operand ? Operation::Operand::of(*operand) : Operation::Operand());
        const Result<Types> types = inferTypes(Operation(node, std::move(known)));
        if (!types || types->empty())
            return miss(_builder.root(), "the replacement's {} {}", operatorNameOf(node),
                        types ? "has a result whose type cannot be inferred"
                              : "would be malformed: " + types.error().message);
        std::vector<Value> results;
        for (const Target& target : targets) {
            GS_TRY(result, declare(target, (*types)[results.size()], index));
            GS_CHECK(settleScale(result, target, node.op, operands));
            results.push_back(std::move(result));
        }
        return results;
    }

    OrMiss<void> settleScale(Value& result, const Target& target, Op op, const std::vector<ValueRef>& operands) const {
        bool isSettled = target.old || !result.quantization.scale.empty();
        for (const ValueRef operand : operands) {
            if (!operand || operand.element() != result.type.element || operand.element() == ElementType::Float32)
                continue;
            if (info(op).has(Trait::MovesData)) {
                result.quantization = isSettled ? result.quantization : operand->quantization;
                isSettled = true;
                GS_CHECK(expectSameScale(result, *operand));
            } else if (!operand->quantization.scale.empty() && result.quantization.scale.empty()) {
                return miss(_builder.root(),
                            "the replacement's {} would need a scale for its result, as in {}: like({})", info(op).name,
                            nameOf(target), _rule.names[_rule.root().results[0].variable]);
            }
        }
        return {};
    }

    std::vector<ValueRef> operandsOf(const Statement& statement, std::size_t index) const {
        std::vector<ValueRef> operands;
        for (const Variable name : std::get<Call>(statement.source).operands) {
            if (!name)
                operands.emplace_back();
            else if (statement.isForEach)
                operands.push_back(_bound.at(name, index).tensor);
            else
                std::ranges::copy(tensorsOf(name), std::back_inserter(operands));
        }
        return operands;
    }

    /// A list of results has one for each tensor of the lists that are read, or else for each part that is cut.
    std::size_t lengthOfResults(const Statement& statement) const {
        const Call& call = std::get<Call>(statement.source);
        if (!_rule.lists.contains(statement.results[0].variable))
            return 1;
        if (!statement.isForEach) {
            const Node node = nodeFor(call, 0);
            const std::int64_t parts = get(node, dialectOf(node).partCountKey(node));
            if (parts < 1 || std::cmp_greater(parts, _builder.settings().growthBudget.operators))
                fail("the replacement's {} cannot have {} results", operatorNameOf(node), parts);
            return static_cast<std::size_t>(parts);
        }
        std::vector<Variable> read = call.operands;
        read.push_back(statement.results[0].like);
        for (const auto& [name, given] : call.attributes)
            std::ranges::copy(tensorsAskedAbout(given), std::back_inserter(read));
        return orFail(_bound.commonLengthOf(read));
    }

    OrMiss<void> addCalls(const Statement& statement) {
        const std::size_t length = lengthOfResults(statement);
        std::vector<Target> targets;
        for (const Declaration& declared : statement.results) {
            GS_TRY(more, targetsFor(declared, length));
            std::ranges::copy(more, std::back_inserter(targets));
        }
        std::vector<ValueRef> made;
        for (std::size_t index = 0; index < (statement.isForEach ? length : 1); ++index) {
            GS_TRY(results,
                   addCall(statement, statement.isForEach ? std::span(targets).subspan(index, 1) : targets, index));
            std::ranges::copy(results, std::back_inserter(made));
        }
        for (std::size_t index = 0; index < statement.results.size(); ++index)
            bind(statement.results[index].variable, std::span(made).subspan(index * length, length));
        return {};
    }

    OrMiss<std::vector<ValueRef>> addCall(const Statement& statement, std::span<const Target> targets,
                                          std::size_t index) {
        const std::vector<ValueRef> operands = operandsOf(statement, index);
        Node node = nodeFor(std::get<Call>(statement.source), index);
        std::ranges::transform(operands, std::back_inserter(node.operands), &ValueRef::id);
        node.results.assign(targets.size(), ValueId(0));
        GS_TRY(results, resultsOf(node, operands, targets, index));

        const auto isFixed = [](ValueRef operand) {
            return !operand || (operand.isConstant() && operand->quantization.more.empty());
        };
        const auto isStored = [](const Value& result) {
            return isStoredAsIs(result.type.element) && result.quantization.scale.empty();
        };
        const bool isNew = std::ranges::none_of(targets, [](const Target& target) { return bool(target.old); });
        if (isNew && hasKernel(node.op) && std::ranges::all_of(operands, isFixed) &&
            std::ranges::all_of(results, isStored))
            return fold(targets, computeResults(node, operands, results));
        std::vector<ValueRef> made;
        for (const Target& target : targets)
            made.push_back(target.old ? target.old
                                      : _builder.declare(_builder.scopeName(nameOf(target)), results[made.size()]));
        return _builder.define(made, Draft(node, operands));
    }

    OrMiss<std::vector<ValueRef>> fold(std::span<const Target> targets, const std::vector<Tensor>& results) {
        std::vector<ValueRef> constants;
        for (const Tensor& result : results) {
            GS_CHECK(_builder.affords(0, static_cast<double>(result.data.size())));
            constants.push_back(_builder.constant(_builder.scopeName(nameOf(targets[constants.size()])), result));
        }
        return constants;
    }

    const WrittenRule& _rule;
    Bindings _bound;
    Builder& _builder;
    /// The root's results that become tensors which are there already.
    std::vector<ValueRef> _olds;
    std::vector<ValueRef> _news;
};

} // namespace

Outcome replace(Bindings bindings, Builder& builder) {
    return Replacer(std::move(bindings), builder).run();
}

} // namespace gs::language
