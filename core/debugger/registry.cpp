#include "core/debugger/registry.h"

#include "core/base/words.h"
#include "core/formats/disk.h"
#include "core/language/rule_file.h"
#include "core/ops/dialect.h"
#include "core/rewrite/edit.h"
#include "core/rewrite/stepper.h"

#include <algorithm>

namespace gs {
namespace {

bool finishesUnrolling(const Rule& rule) {
    return !rule.roots.empty() &&
           std::ranges::all_of(rule.roots, [](Op op) { return info(op).has(Trait::UnrolledPart); });
}

bool hasOperatorsFor(const Pass& lowering, const Model& model) {
    const auto isItsJob = [&](NodeId id) { return dialectOf(model[id]).loweringPass() == lowering.name; };
    return std::ranges::any_of(model.graphs(),
                               [&](GraphId graph) { return std::ranges::any_of(model.nodesOf(graph), isItsJob); });
}

/// A lowering also has rules that other passes share, and is not suggested for those.
bool hasSomethingToSay(const Pass& pass, const Model& model) {
    if (pass.role == Pass::Role::Lowering && !hasOperatorsFor(pass, model))
        return false;
    const Stepper::Skipped none;
    Stepper stepper(model, pass, none);
    return stepper.next({}) || !stepper.misses().empty();
}

} // namespace

PassRegistry::PassRegistry()
    : _byHand{"by-hand", "Holds the steps that were applied one by one.", {}, Pass::Role::ByHand},
      _finishing{"finish-cells", "Finishes the unrolling that was under way.", {}, Pass::Role::Finishing} {}

std::vector<const Rule*> PassRegistry::addRules(std::vector<Rule> rules) {
    std::vector<const Rule*> added;
    added.reserve(rules.size());
    for (Rule& rule : rules)
        added.push_back(&_rules.emplace_back(std::move(rule)));
    return added;
}

const Pass& PassRegistry::addToCatalog(Pass pass) {
    const Pass& added = _builtIns.emplace_back(std::move(pass));
    _catalog.push_back(&added);
    for (const Rule* rule : added.rules)
        if ((finishesUnrolling(*rule) || added.role == Pass::Role::Finishing) &&
            std::ranges::count(_finishing.rules, rule) == 0)
            _finishing.rules.push_back(rule);
    return added;
}

const Pass& PassRegistry::portsPass() const {
    return **std::ranges::find(_catalog, Pass::Role::Ports, &Pass::role);
}

const Pass& PassRegistry::fittingPass() const {
    return **std::ranges::find(_catalog, Pass::Role::Fitting, &Pass::role);
}

std::vector<const Pass*> PassRegistry::withCatalog(std::span<const Pass* const> own) const {
    std::vector<const Pass*> all(own.begin(), own.end());
    all.insert(all.end(), _catalog.begin(), _catalog.end());
    return all;
}

Result<const Pass*> PassRegistry::findPass(std::string_view name, std::span<const Pass* const> own) const {
    for (const Pass* helper : {&_finishing, &_byHand})
        if (helper->name == name)
            return helper;
    std::vector<std::string_view> names;
    for (const Pass* pass : withCatalog(own)) {
        if (pass->name == name)
            return pass;
        names.push_back(pass->name);
    }
    return error("there is no pass {}.{} --list-passes shows them all.", inQuotes(name), suggestion(name, names));
}

Result<const Rule*> PassRegistry::findRule(std::string_view name, std::span<const Pass* const> own) const {
    std::vector<std::string_view> names;
    for (const Pass* pass : withCatalog(own)) {
        for (const Rule* rule : pass->rules) {
            if (rule->name == name)
                return rule;
            names.push_back(rule->name);
        }
    }
    return error("there is no rule {}.{} --list-passes shows them all.", inQuotes(name), suggestion(name, names));
}

std::vector<const Pass*> PassRegistry::suggestPasses(const Model& model) const {
    using enum Pass::Role;
    std::vector<const Pass*> suggested;
    bool needsCleanup = false;
    bool needsLowering = false;
    for (const Pass* pass : _catalog) {
        const bool isWanted = pass->role == Cleanup
                                  ? needsCleanup
                                  : pass->role != OnRequest && pass->role != Ports && pass->role != Fitting &&
                                        !needsLowering && hasSomethingToSay(*pass, model);
        if (!isWanted)
            continue;
        suggested.push_back(pass);
        needsLowering |= pass->role == Lowering;
        needsCleanup |= pass->role == Lowering || pass->role == NeedsCleanup;
    }
    return suggested;
}

Result<const Pass*> PassRegistry::parseOwnPass(const std::string& name, std::string_view source,
                                               const std::string& file) {
    const std::scoped_lock lock(_mutex);
    const std::array key{name, file, std::string(source)};
    if (const auto known = _ownPasses.find(key); known != _ownPasses.end())
        return &known->second;

    GS_TRY(rules, language::rulesFrom(source));
    Pass& pass = _ownPasses[key];
    pass.name = printable(name);
    pass.summary = fmt::format("Holds {} of your own.", formatCount(rules.size(), "rule"));
    pass.source = Bytes::from(std::string(source));
    pass.file = file;
    for (Rule& rule : rules)
        rule.home = &pass;
    pass.rules = addRules(std::move(rules));
    return &pass;
}

Result<const Pass*> PassRegistry::openOwnPass(const std::filesystem::path& path) {
    GS_TRY(content, readFile(path, limits::ruleFileBytes));
    const std::string name = path.stem().string();
    const Result<const Pass*> pass = parseOwnPass(name, content.view(), std::filesystem::absolute(path).string());
    if (!pass)
        return tl::unexpected(errorInFile(path, pass.error()));
    if (findPass(name) || name == editsName)
        return error("{}: its pass would have the name of the built-in {}. Rename the file.", printablePath(path),
                     name);
    return *pass;
}

const Rule& PassRegistry::ruleOrStandIn(const std::string& name, const std::string& law) {
    if (const Result<const Rule*> known = findRule(name))
        return **known;
    const std::scoped_lock lock(_mutex);
    return _standInRules.try_emplace(name, Rule{printable(name), printable(law)}).first->second;
}

const Pass& PassRegistry::passOrStandIn(const std::string& name, const std::string& summary) {
    if (const Result<const Pass*> known = findPass(name))
        return **known;
    const std::scoped_lock lock(_mutex);
    return _standInPasses.try_emplace(name, Pass{printable(name), printable(summary)}).first->second;
}

} // namespace gs
