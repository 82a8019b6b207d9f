#include "core/language/rule_file.h"

#include "core/base/limits.h"
#include "core/language/applying.h"

namespace gs::language {
namespace {

Rule ruleFrom(const Shared<WrittenRule>& written) {
    const auto propose = [written](NodeRef root, Builder& builder) -> Outcome {
        GS_TRY(bindings, match(*written, root, builder));
        GS_CHECK(checkConditions(*written, bindings, builder));
        try {
            return replace(*written, std::move(bindings), builder);
        } catch (const Defect& mistake) {
            // A written rule is input. Where its replacement does not fit, its author hears of that as a miss.
            return miss(root, "{}", mistake.what());
        }
    };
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
    // Unlike the author of a rule, its users need not hear of each operator that it starts from.
    rule.propose = [propose = rule.propose](NodeRef root, Builder& builder) {
        return propose(root, builder).map_error([](Miss missed) {
            return Miss{missed.culprit, std::move(missed.reason), false};
        });
    };
    rule.example = example;
    return rule;
}

} // namespace gs::language
