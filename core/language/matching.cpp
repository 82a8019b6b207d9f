#include "core/base/words.h"
#include "core/formats/text/text.h"
#include "core/language/applying.h"

#include <algorithm>

namespace gs::language {
namespace {

class Matcher {
public:
    Matcher(const WrittenRule& rule, Builder& builder) : _rule(rule), _builder(builder) {
        _found.tensors.resize(rule.names.size());
        _found.culprits.resize(rule.names.size());
    }

    OrMiss<Bindings> run(NodeRef root) {
        GS_CHECK(matchNode(_rule.root(), root));
        return std::move(_found);
    }

private:
    std::string spellValue(const std::optional<Attribute>& value) const {
        return value ? shortenText(text::toString(_builder.model(), *value), 60) : "not given";
    }

    OrMiss<void> matchNode(const Statement& statement, NodeRef node) {
        const Call& call = std::get<Call>(statement.source);
        if (node->results.size() != statement.results.size())
            return miss(node, "it has {}, but the rule names {}", formatCount(node->results.size(), "result"),
                        statement.results.size());
        _builder.labelRole(node, _rule.names[statement.results[0]]);
        for (std::size_t index = 0; index < statement.results.size(); ++index) {
            const ValueRef result = _found.tensors[statement.results[index]] = node.result(index);
            _found.culprits[statement.results[index]] = node;
            if (const auto& wanted = statement.types[index]; wanted && *wanted != result->type)
                return miss(node, "its result is {}, but the rule asks for {}", toString(result->type),
                            toString(*wanted));
        }
        for (std::size_t slot = 0; slot < std::max(call.operands.size(), node->operands.size()); ++slot) {
            GS_CHECK(matchOperand(slot < call.operands.size() ? call.operands[slot] : Variable(), node, Slot{slot}));
        }
        return matchAttributes(call, node);
    }

    OrMiss<void> matchOperand(Variable variable, NodeRef reader, Slot slot) {
        const ValueRef value = reader[slot];
        const std::string role = parameterName(info(reader.op()).operands, slot);
        if (!variable || !value)
            return !variable && !value ? OrMiss<void>()
                   : value
                       ? miss(reader, "it has the operand {}, which the rule leaves out", role)
                       : miss(reader, "it lacks the operand {}, which the rule calls {}", role, _rule.names[variable]);
        const std::string& name = _rule.names[variable];
        const auto definition = std::ranges::find_if(_rule.match, [&](const Statement& statement) {
            return std::ranges::count(statement.results, variable) > 0;
        });
        const bool isComputed = definition != _rule.match.end() && std::holds_alternative<Call>(definition->source);
        if (!_found.tensors[variable] && isComputed) {
            const Op wanted = std::get<Call>(definition->source).op;
            if (!value.producer().is(wanted))
                return miss(reader, "its {} comes from {}, but {} in the rule comes from {}", role,
                            value.producer() ? operatorNameOf(_builder.model()[value.producer().id()]) : "no operator",
                            name, info(wanted).name);
            GS_CHECK(matchNode(*definition, value.producer()));
        } else if (!_found.tensors[variable]) {
            _found.tensors[variable] = value;
            _found.culprits[variable] = reader;
        }
        if (_found.tensors[variable] != value)
            return miss(reader, "its {} is another tensor than the one that the rule calls {}", role, name);
        if (const auto* constant = definition == _rule.match.end() ? nullptr : std::get_if<Value>(&definition->source);
            constant && (!value.isConstant() || value->type != constant->type || value->data != constant->data ||
                         !value->quantization.sameMeaning(constant->quantization)))
            return miss(reader, "its {} is not the constant that the rule calls {}", role, name);
        return {};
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
            if (const auto* blank = std::get_if<Blank>(&pattern)) {
                GS_CHECK(bind(*blank, value, node, name));
            } else if (value != std::optional(std::get<Attribute>(pattern))) {
                return miss(node, "its {} is {}, but the rule asks for {}", name, spellValue(value),
                            spellValue(std::get<Attribute>(pattern)));
            }
        }
        if (call.rest)
            return bind(*call.rest, Attribute(rest), node, "set of attributes");
        if (!rest.empty())
            return miss(node, "its {} is {}, and the rule, which leaves that out, asks for the default",
                        rest.begin()->name, spellValue(rest.begin()->value));
        return {};
    }

    const WrittenRule& _rule;
    Builder& _builder;
    Bindings _found;
};

} // namespace

OrMiss<Bindings> match(const WrittenRule& rule, NodeRef root, Builder& builder) {
    return Matcher(rule, builder).run(root);
}

} // namespace gs::language
