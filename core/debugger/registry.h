#pragma once

#include "core/rewrite/rule.h"

#include <deque>
#include <filesystem>
#include <mutex>

namespace gs {

/// The PassRegistry owns every rule and pass. Steps and plans point at those, so it must outlast them.
/// Its catalog is filled once, at the start. A user's rules may be added at any time, from any thread.
class PassRegistry {
public:
    PassRegistry();

    std::vector<const Rule*> addRules(std::vector<Rule> rules);
    /// Passes are added in the order in which they are best run.
    const Pass& addToCatalog(Pass pass);
    const std::vector<const Pass*>& catalog() const { return _catalog; }

    /// This pass has no rules. It holds the steps that are made by hand where there is no other pass.
    const Pass& byHandPass() const { return _byHand; }
    // The catalog must have a pass in each of these two roles.
    const Pass& portsPass() const;
    const Pass& fittingPass() const;
    /// This pass turns the cells and iterations of a half-done unrolling into operators that files have.
    const Pass& finishingPass() const { return _finishing; }

    // These two look among the user's `own` passes first. An error suggests the nearest name.
    Result<const Pass*> findPass(std::string_view name, std::span<const Pass* const> own = {}) const;
    Result<const Rule*> findRule(std::string_view name, std::span<const Pass* const> own = {}) const;

    /// The result has the passes that have something to do in the model, or something to explain.
    std::vector<const Pass*> suggestPasses(const Model& model) const;

    /// This makes a pass of a user's rules. The same name, text and file give the same pass.
    Result<const Pass*> parseOwnPass(const std::string& name, std::string_view source, const std::string& file = {});
    /// The pass is named after the file, whose name must not be that of a built-in pass.
    Result<const Pass*> openOwnPass(const std::filesystem::path& path);

    // A workspace may name a rule or a pass that this program lacks. A stand-in that never applies takes its place.
    const Rule& ruleOrStandIn(const std::string& name, const std::string& law);
    const Pass& passOrStandIn(const std::string& name, const std::string& summary);

private:
    std::vector<const Pass*> withCatalog(std::span<const Pass* const> own) const;

    std::mutex _mutex;
    std::deque<Rule> _rules;
    std::deque<Pass> _builtIns;
    std::vector<const Pass*> _catalog;
    Pass _byHand;
    Pass _finishing;
    std::map<std::array<std::string, 3>, Pass> _ownPasses;
    std::map<std::string, Rule> _standInRules;
    std::map<std::string, Pass> _standInPasses;
};

} // namespace gs
