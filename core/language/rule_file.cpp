#include "core/language/rule_file.h"

#include "core/base/limits.h"
#include "core/base/words.h"
#include "core/formats/files.h"
#include "core/language/applying.h"

#include <mutex>

namespace gs::language {
namespace {

/// Its texts are those of `written`, which it keeps.
Rule ruleFrom(const Shared<WrittenRule>& written) {
    const auto propose = [written](NodeRef root, Builder& builder) -> Outcome {
        GS_TRY(bindings, match(*written, root, builder));
        GS_CHECK(checkConditions(*written, bindings, builder));
        return replace(*written, std::move(bindings), builder);
    };
    Rule rule{written->name, written->law, {std::get<Call>(written->root().source).op}, propose};
    for (const Condition& condition : written->conditions)
        rule.conditions.emplace_back(condition.text);
    return rule;
}

struct RuleBook {
    std::string name;
    std::string summary;
    std::vector<Rule> rules;
    Pass pass;
};

} // namespace

Result<std::vector<Rule>> rulesFrom(std::string_view source) {
    if (source.size() > limits::ruleFileBytes)
        return error("1:1: the rules take {} bytes; the limit is {} MiB", source.size(),
                     limits::ruleFileBytes / limits::mebibyte);
    GS_TRY(parsed, capture([&] { return parseRules(source); }));
    std::vector<Rule> rules;
    rules.reserve(parsed.size());
    for (WrittenRule& written : parsed)
        rules.push_back(ruleFrom(share(std::move(written))));
    return rules;
}

Result<const Pass*> passFrom(const std::string& name, std::string_view source, const std::string& file) {
    static std::mutex mutex;
    static std::map<std::array<std::string, 3>, RuleBook> shelf;
    const std::scoped_lock lock(mutex);
    const std::array key{name, file, std::string(source)};
    if (const auto known = shelf.find(key); known != shelf.end())
        return &known->second.pass;

    GS_TRY(rules, rulesFrom(source));
    RuleBook& book = shelf[key] = {
        printable(name), fmt::format("Holds {} of your own.", formatCount(rules.size(), "rule")), std::move(rules)};
    book.pass = {book.name, book.summary, {}, Bytes::from(std::string(source)), file};
    for (Rule& rule : book.rules) {
        rule.home = &book.pass;
        book.pass.rules.push_back(&rule);
    }
    return &book.pass;
}

Result<const Pass*> openRules(const std::filesystem::path& path) {
    GS_TRY(content, readFile(path, limits::ruleFileBytes));
    return passFrom(path.stem().string(), content.view(), std::filesystem::absolute(path).string())
        .map_error([&](const Error& cause) { return Error{fmt::format("{}:{}", printablePath(path), cause.message)}; });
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
