#include "core/language/rule_file.h"

#include "core/base/limits.h"
#include "core/language/applying.h"

#include <algorithm>

namespace gs::language {
namespace {

/// This tells whether the patch puts an operator of the root's kind in its place, and makes no kind fewer.
bool onlyRearranges(const Patch& patch, const Node& root) {
    std::map<Op, int> added;
    bool keepsRootKind = false;
    for (const Change<Node>& change : patch.nodes) {
        if (change.before)
            --added[change.before->op];
        if (change.after)
            ++added[change.after->op];
        keepsRootKind |= change.after && change.after->op == root.op && change.after->results == root.results;
    }
    return keepsRootKind && std::ranges::all_of(added, [](const auto& entry) { return entry.second >= 0; });
}

Outcome applyAt(const WrittenRule& rule, NodeRef root, Builder& builder) {
    GS_TRY(bindings, match(rule, root, builder));
    const bool isSwapped = bindings.isSwapped;
    try {
        GS_TRY(rewrite, replace(std::move(bindings), builder));
        // A rule that sorts or regroups operands would never end if it did not mind their order.
        if (isSwapped && onlyRearranges(rewrite.patch, builder.model()[root.id()]))
            return unrelated(root, "its operands stand the other way round, and the rule would only rearrange them");
        return std::move(rewrite);
    } catch (const Defect& mistake) {
        // A written rule is input. Where its replacement does not fit, its author hears of that as a miss.
        return miss(root, "{}", mistake.what());
    }
}

Rule ruleFrom(const Shared<WrittenRule>& written) {
    const auto propose = [written](NodeRef root, Builder& builder) { return applyAt(*written, root, builder); };
    Rule rule{written->name, written->law, {std::get<Call>(written->root().source).op}, propose};
    for (const Condition& condition : written->conditions)
        rule.conditions.emplace_back(condition.text);
    return rule;
}

} // namespace

Result<std::vector<Rule>> rulesFrom(std::string_view source) {
    if (source.size() > limits::ruleFileBytes)
        return tl::unexpected(errorAt({1, 1}, fmt::format("the rules take {} bytes; the limit is {} MiB", source.size(),
                                                          limits::ruleFileBytes / limits::mebibyte)));
    GS_TRY(parsed, capture([&] { return parseRules(source); }));
    std::vector<Rule> rules;
    rules.reserve(parsed.size());
    for (WrittenRule& written : parsed)
        rules.push_back(ruleFrom(share(std::move(written))));
    return rules;
}

Rule builtIn(std::string_view source, std::string_view example) {
    Rule rule = orFail(rulesFrom(source)).front();
    // The reasons speak of the rule's names, which mean something only to a user who asks about the rule.
    rule.propose = [propose = rule.propose](NodeRef root, Builder& builder) {
        return propose(root, builder).map_error(asUnrelated);
    };
    rule.example = example;
    return rule;
}

} // namespace gs::language
