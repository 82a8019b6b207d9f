#include "passes/catalog.h"

#include "core/base/words.h"
#include "core/formats/files.h"
#include "core/language/rule_file.h"
#include "core/rewrite/edit.h"
#include "core/rewrite/stepper.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs {
namespace {

constexpr std::string_view cleanupName = "cleanup";
constexpr std::string_view loweringName = "lower-tf";
constexpr std::string_view expandName = "expand-weights";

passes::Rules inTurn(std::initializer_list<passes::Rules (*)()> families) {
    passes::Rules all;
    for (const auto family : families)
        std::ranges::copy(family(), std::back_inserter(all));
    return all;
}

std::vector<Pass> makeCatalog() {
    using namespace passes;
    std::vector<Pass> catalog{
        {"unroll-lstm", "Turns each float LSTM into one cell per timestep, then each cell into its gates.",
         inTurn({lstmRules, lstmCellRules})},
        {"unroll-gru", "Turns each GRU into one cell per timestep, then each cell into its gates.", gruRules()},
        {"unroll-rnn", "Turns each plain RNN into two FullyConnected layers per timestep.", rnnRules()},
        {"unroll-loops", "Turns each While whose trip count can be proven into copies of its body.", loopRules()},
        {loweringName, "Turns each of TensorFlow's operators into TFLite's.",
         inTurn({activationIdiomRules, dilationRules, loweringRules})},
        {expandName, "Stores float16, quantized and sparse weights as the plain constants that they become.",
         expansionRules()},
    };
    const std::vector<Pass> cleanups{
        {"fold-batchnorm", "Folds the Mul and Add that a batch norm leaves into the layer beside them.",
         inTurn({intoLayerRules, normChainRules, intoNextLayerRules})},
        {"remove-reshapes", "Removes a Reshape, Squeeze or ExpandDims that changes nothing, and merges chains of them.",
         reshapeRules()},
        {"remove-transposes", "Removes Transposes that cancel out or move no data, and merges chains of them.",
         transposeRules()},
        {"fold-constants", "Computes what depends on constants and static shapes alone, unless the file would grow.",
         foldingRules()},
        {"fuse-activations", "Moves a Relu, or a Minimum or Maximum that makes one, into the operator before it.",
         fusionRules()},
        {"remove-identities", "Removes operators that give back what they were given, or whose result nothing reads.",
         inTurn({identityRules, idleClampRules, partRules})},
        {"merge-duplicates", "Computes once what is computed twice, and cuts a tensor into its rows in one go.",
         duplicateRules()},
    };
    // Dead code goes first: any other rule would only rewrite it.
    const Rule* deadCode = identityRules().front();
    Pass cleanup{cleanupName,
                 "Repeats the seven passes from fold-batchnorm to merge-duplicates until nothing changes.",
                 {deadCode}};
    for (const Pass& pass : cleanups) {
        catalog.push_back(pass);
        std::ranges::remove_copy(pass.rules, std::back_inserter(cleanup.rules), deadCode);
    }
    catalog.push_back(std::move(cleanup));
    return catalog;
}

std::vector<const Pass*> withBuiltIns(std::span<const Pass* const> own) {
    std::vector<const Pass*> all(own.begin(), own.end());
    for (const Pass& pass : passCatalog())
        all.push_back(&pass);
    return all;
}

} // namespace

std::span<const Pass> passCatalog() {
    static const std::vector<Pass> catalog = makeCatalog();
    return catalog;
}

Result<const Pass*> passNamed(std::string_view name, std::span<const Pass* const> own) {
    for (const Pass* helper : {&finishingPass(), &byHandPass()})
        if (helper->name == name)
            return helper;
    std::vector<std::string_view> names;
    for (const Pass* pass : withBuiltIns(own)) {
        if (pass->name == name)
            return pass;
        names.push_back(pass->name);
    }
    return error("there is no pass {}.{} --list-passes shows them all.", inQuotes(name), suggestion(name, names));
}

Result<const Rule*> ruleNamed(std::string_view name, std::span<const Pass* const> own) {
    std::vector<std::string_view> names;
    for (const Pass* pass : withBuiltIns(own)) {
        for (const Rule* rule : pass->rules) {
            if (rule->name == name)
                return rule;
            names.push_back(rule->name);
        }
    }
    return error("there is no rule {}.{} --list-passes shows them all.", inQuotes(name), suggestion(name, names));
}

Result<const Pass*> openOwnPass(const std::filesystem::path& path) {
    GS_TRY(pass, language::openRules(path));
    if (passNamed(pass->name) || pass->name == editPass().name)
        return error("{}: its pass would have the name of the built-in {}. Rename the file.", printablePath(path),
                     pass->name);
    return pass;
}

const Pass& byHandPass() {
    static const Pass pass{"by-hand", "Holds the steps that were applied one by one.", {}};
    return pass;
}

const Pass& finishingPass() {
    static const Pass pass{"finish-cells",
                           "Finishes the unrolling that was under way.",
                           {*ruleNamed("lstm-cell-into-gates"), *ruleNamed("gru-cell-into-gates"),
                            *ruleNamed("rnn-cell-into-layers"), *ruleNamed("inline-iteration")}};
    return pass;
}

bool needsFinishing(const Model& model) {
    for (const GraphId graph : model.graphs())
        for (const NodeId id : model.nodesOf(graph))
            if (std::ranges::any_of(finishingPass().rules,
                                    [&](const Rule* rule) { return rule->startsFrom(model[id].op); }))
                return true;
    return false;
}

std::vector<const Pass*> suggestedPasses(const Model& model) {
    std::vector<const Pass*> suggested;
    const Stepper::Skipped none;
    for (const Pass& pass : passCatalog()) {
        // One undoes what the user chose, and the other repeats the rest.
        if (pass.name == expandName || pass.name == cleanupName)
            continue;
        Stepper stepper(model, pass, none);
        if (stepper.next({}) || !stepper.misses().empty())
            suggested.push_back(&pass);
        if (pass.name == loweringName && !suggested.empty() && suggested.back() == &pass)
            break;
    }
    // What these leave is fit for a device only once it is cleaned up.
    if (std::ranges::any_of(
            suggested, [](const Pass* pass) { return pass->name == "unroll-loops" || pass->name == loweringName; }))
        suggested.push_back(*passNamed(cleanupName));
    return suggested;
}

} // namespace gs
