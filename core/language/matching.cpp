// A try first follows the wiring of the match, and only then looks at details. So a miss can tell whether the pattern
// is there at all.

#include "core/base/limits.h"
#include "core/base/words.h"
#include "core/formats/text/text.h"
#include "core/language/applying.h"
#include "core/language/choices.h"

#include <algorithm>

namespace gs::language {
namespace {

/// A Place says which tensor of how many is meant, where a name is a list.
struct Place {
    std::size_t index = 0;
    std::size_t length = 1;
};

/// A Try is one way to lay the rule over the graph.
class Try {
public:
    Try(const WrittenRule& rule, Choices& choices, const Model& model)
        : _rule(rule), _choices(choices), _model(model), _found{&rule} {}

    OrMiss<void> followWiring(NodeRef root) { return matchNode(_rule.root(), root, {}); }

    OrMiss<void> checkDetails() {
        if (_firstFlaw)
            return tl::unexpected(*_firstFlaw);
        for (const auto& [statement, node] : _nodes) {
            GS_CHECK(matchAttributes(std::get<Call>(statement->source), node));
        }
        return {};
    }

    Bindings& bindings() { return _found; }
    std::size_t statementsFound() const {
        std::set<const Statement*> statements;
        for (const auto& [statement, node] : _nodes)
            statements.insert(statement);
        return statements.size();
    }
    void labelRoles(Builder& builder) const {
        for (const auto& [statement, node] : _nodes)
            builder.labelRole(node, _rule.names[statement->results[0].variable]);
    }

private:
    bool isList(Variable variable) const { return _rule.lists.contains(variable); }

    std::string spellValue(const std::optional<Attribute>& value) const {
        return value ? shortenText(text::toString(_model, *value), 60) : "not given";
    }

    /// A flaw does not end the try, which goes on to see whether the rest of the wiring is there.
    void noteFlaw(const tl::unexpected<Miss>& flaw) {
        if (!_firstFlaw)
            _firstFlaw = flaw.value();
    }

    OrMiss<BoundTensor*> entryFor(Variable variable, Place place, NodeRef node) {
        place = isList(variable) ? place : Place();
        std::vector<BoundTensor>& entries = _found.tensors.try_emplace(variable, place.length).first->second;
        if (entries.size() != place.length)
            return miss(node, "{} would have {} here, but has {} elsewhere in the match", _rule.names[variable],
                        formatCount(place.length, "tensor"), entries.size());
        return entries.empty() ? nullptr : &entries[place.index];
    }

    OrMiss<void> bindResults(const Statement& statement, NodeRef node, Place place) {
        const std::size_t count = node->results.size();
        const bool takesAll = isList(statement.results[0].variable) && !statement.isForEach;
        if (!takesAll && count != statement.results.size())
            return miss(node, "it has {}, but the rule names {}", formatCount(count, "result"),
                        statement.results.size());
        for (std::size_t index = 0; index < count; ++index) {
            const Declaration& declared = statement.results[takesAll ? 0 : index];
            GS_TRY(entry, entryFor(declared.variable, takesAll ? Place{index, count} : place, node));
            *entry = {node.result(index), node};
            if (declared.type && *declared.type != entry->tensor->type)
                noteFlaw(miss(node, "its result is {}, but the rule asks for {}", toString(entry->tensor->type),
                              toString(*declared.type)));
        }
        return {};
    }

    OrMiss<void> matchNode(const Statement& statement, NodeRef node, Place place) {
        _nodes.emplace_back(&statement, node);
        GS_CHECK(bindResults(statement, node, place));
        const Call& call = std::get<Call>(statement.source);
        if (!statement.isForEach && std::ranges::any_of(call.operands, [&](Variable one) { return isList(one); }))
            return matchLists(call, node);
        std::vector<Variable> operands = call.operands;
        if (node.has(Trait::Commutative) && operands[0] != operands[1] && _choices.choose(2) == 1) {
            std::swap(operands[0], operands[1]);
            _found.isSwapped = true;
        }
        operands.resize(std::max(operands.size(), node->operands.size()));
        for (const Slot slot : IdRange<Slot>{operands.size()}) {
            GS_CHECK(matchOperand(operands[slot], node, slot, place));
        }
        return {};
    }

    /// Each list but the last may have any length that leaves enough for the names behind it.
    OrMiss<void> matchLists(const Call& call, NodeRef node) {
        auto listsLeft =
            static_cast<std::size_t>(std::ranges::count_if(call.operands, [&](Variable one) { return isList(one); }));
        const std::size_t singles = call.operands.size() - listsLeft;
        if (node->operands.size() < singles)
            return miss(node, "it has {}, but the rule names {}", formatCount(node->operands.size(), "operand"),
                        singles);
        std::size_t spare = node->operands.size() - singles;
        Slot slot;
        for (const Variable variable : call.operands) {
            std::size_t length = 1;
            if (isList(variable)) {
                --listsLeft;
                length = listsLeft == 0 ? spare : _choices.choose(spare + 1);
                spare -= length;
                GS_CHECK(entryFor(variable, {0, length}, node));
            }
            if (length == 0 && _rule.definitionOf(variable))
                return miss(node, "it has no operand for {}", _rule.names[variable]);
            for (std::size_t index = 0; index < length; ++index) {
                GS_CHECK(matchOperand(variable, node, slot + index, {index, length}));
            }
            slot = slot + length;
        }
        return {};
    }

    OrMiss<void> matchOperand(Variable variable, NodeRef reader, Slot slot, Place place) {
        const ValueRef value = reader[slot];
        const auto role = [&] { return parameterName(info(reader.op()).operands, slot); };
        if (!variable && value)
            noteFlaw(miss(reader, "it has the operand {}, which the rule leaves out", role()));
        if (variable && !value)
            noteFlaw(miss(reader, "it lacks the operand {}, which the rule calls {}", role(), _rule.names[variable]));
        if (!variable || !value)
            return {};

        const std::string& name = _rule.names[variable];
        const Statement* definition = _rule.definitionOf(variable);
        const Call* call = definition ? std::get_if<Call>(&definition->source) : nullptr;
        GS_TRY(entry, entryFor(variable, place, reader));
        if (!entry->tensor && call) {
            const NodeRef producer = value.producer();
            if (!producer.is(call->op))
                return miss(reader, "its {} comes from {}, but {} in the rule comes from {}", role(),
                            producer ? operatorNameOf(_model[producer.id()]) : "no operator", name,
                            info(call->op).name);
            GS_CHECK(matchNode(*definition, producer, place));
        } else if (!entry->tensor) {
            *entry = {value, reader};
        }
        if (entry->tensor != value)
            return miss(reader, "its {} is another tensor than the one that the rule calls {}", role(), name);
        if (definition && !call && !isSameConstant(value, std::get<Value>(definition->source)))
            noteFlaw(miss(reader, "its {} is not the constant that the rule calls {}", role(), name));
        return {};
    }

    static bool isSameConstant(ValueRef value, const Value& wanted) {
        return value.isConstant() && value->type == wanted.type && value->data == wanted.data &&
               value->quantization.sameMeaning(wanted.quantization);
    }

    OrMiss<void> bind(const Blank& blank, const std::optional<Attribute>& value, NodeRef node, std::string_view what) {
        if (const auto& known = _found.attributes.try_emplace(blank.name, value).first->second; known != value)
            return miss(node, "its {} is {}, but ${} is {} elsewhere in the match", what, spellValue(value), blank.name,
                        spellValue(known));
        return {};
    }

    OrMiss<void> matchAttributes(const Call& call, NodeRef node) {
        Record rest = node->attributes;
        for (const auto& [name, pattern] : call.attributes) {
            const std::optional<Attribute> value = attributeIn(*node, *info(call.op).options->find(name));
            rest.erase(name);
            if (const auto* blank = pattern.as<Blank>()) {
                GS_CHECK(bind(*blank, value, node, name));
            } else if (value != std::optional(*pattern.as<Attribute>())) {
                return miss(node, "its {} is {}, but the rule asks for {}", name, spellValue(value),
                            spellValue(*pattern.as<Attribute>()));
            }
        }
        if (call.rest)
            return bind(*call.rest, Attribute(rest), node, "set of attributes");
        if (!rest.empty())
            return miss(node, "its {} is {}, but the rule needs the default", rest.begin()->name,
                        spellValue(rest.begin()->value));
        return {};
    }

    const WrittenRule& _rule;
    Choices& _choices;
    const Model& _model;
    Bindings _found;
    std::vector<std::pair<const Statement*, NodeRef>> _nodes;
    std::optional<Miss> _firstFlaw;
};

std::size_t operatorsIn(const WrittenRule& rule) {
    return std::ranges::count_if(rule.match,
                                 [](const Statement& one) { return std::holds_alternative<Call>(one.source); });
}

bool wantsConstant(const WrittenRule& rule, Variable variable) {
    const Statement* definition = rule.definitionOf(variable);
    if (definition && std::holds_alternative<Value>(definition->source))
        return true;
    for (const Condition& condition : rule.conditions) {
        const bool isDenied = condition.right.as<Attribute>() && *condition.right.as<Attribute>() == Attribute(false);
        for (const Expression* side : {&condition.left, &condition.right})
            for (const auto& [property, of, axis] : side->questions())
                if (of == variable && (property == Property::Value || (property == Property::Constant && !isDenied)))
                    return true;
    }
    return false;
}

/// In a rule of one operator, its constants are all the pattern that there is.
bool hasItsConstants(const Bindings& bindings) {
    return operatorsIn(*bindings.rule) > 1 || std::ranges::all_of(bindings.tensors, [&](const auto& entry) {
               const auto isConstant = [](const BoundTensor& bound) { return bound.tensor.isConstant(); };
               return !wantsConstant(*bindings.rule, entry.first) || std::ranges::all_of(entry.second, isConstant);
           });
}

/// A FailedTry has the try's miss, and a measure of how far the try got.
struct FailedTry {
    Miss miss;
    std::size_t progress = 0;

    bool isNearerThan(const FailedTry& other) const {
        return std::pair(miss.isNear, progress) > std::pair(other.miss.isNear, other.progress);
    }
};

/// Where the wiring differs, a miss is near only if most of the rule's operators, and at least two, are there.
std::optional<FailedTry> run(Try& attempt, NodeRef root, Builder& builder) {
    const std::size_t operators = operatorsIn(*attempt.bindings().rule);
    if (OrMiss<void> wired = attempt.followWiring(root); !wired) {
        const std::size_t found = attempt.statementsFound();
        wired.error().isNear = found >= 2 && 2 * found > operators;
        return FailedTry{std::move(wired.error()), found};
    }
    std::optional<FailedTry> failed;
    if (OrMiss<void> fits = attempt.checkDetails(); !fits)
        failed = {std::move(fits.error()), operators + 1};
    else if (std::optional<FailedCondition> condition = checkConditions(attempt.bindings(), builder))
        failed = {std::move(condition->miss), operators + 2 + condition->position};
    if (failed)
        failed->miss.isNear = hasItsConstants(attempt.bindings());
    return failed;
}

} // namespace

OrMiss<Bindings> match(const WrittenRule& rule, NodeRef root, Builder& builder) {
    Choices choices;
    std::optional<FailedTry> nearest;
    for (std::size_t tries = 0; tries < limits::ruleTries; ++tries) {
        Try attempt(rule, choices, builder.model());
        std::optional<FailedTry> failed = run(attempt, root, builder);
        if (!failed) {
            attempt.labelRoles(builder);
            return std::move(attempt.bindings());
        }
        if (!nearest || failed->isNearerThan(*nearest))
            nearest = std::move(failed);
        if (!choices.advance())
            return tl::unexpected(std::move(nearest->miss));
    }
    return miss(root, "the rule could fit it in more than {} ways, and none of those does", limits::ruleTries);
}

} // namespace gs::language
