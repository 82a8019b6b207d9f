#include "passes/catalog.h"

#include "passes/rules.h"

#include <algorithm>

namespace gs {
namespace {

using namespace passes;

struct CatalogRow {
    const char* name;
    const char* summary;
    /// The rules of these families are tried in this order.
    std::vector<Rules (*)()> families;
    Pass::Role role = Pass::Role::Ordinary;
};

const Pass& addRow(PassRegistry& registry, const CatalogRow& row) {
    Pass pass{row.name, row.summary, {}, row.role};
    for (const auto family : row.families)
        std::ranges::copy(registry.addRules(family()), std::back_inserter(pass.rules));
    return registry.addToCatalog(std::move(pass));
}

std::vector<CatalogRow> conversionRows() {
    return {
        {"unroll-lstm",
         "Turns each float LSTM into one cell per timestep, then each cell into its gates.",
         {lstmRules, lstmCellRules}},
        {"unroll-gru", "Turns each GRU into one cell per timestep, then each cell into its gates.", {gruRules}},
        {"unroll-rnn", "Turns each plain RNN into two FullyConnected layers per timestep.", {rnnRules}},
        {"unroll-loops",
         "Turns each While whose trip count can be proven into copies of its body.",
         {loopRules},
         Pass::Role::NeedsCleanup},
        {"lower-tf",
         "Turns each of TensorFlow's operators into TFLite's.",
         {activationIdiomRules, dilationRules, loweringRules},
         Pass::Role::Lowering},
        {"expand-weights",
         "Stores float16, quantized and sparse weights as the plain constants that they become.",
         {expansionRules},
         Pass::Role::OnRequest},
    };
}

std::vector<CatalogRow> cleanupRows() {
    return {
        {"fold-batchnorm",
         "Folds the Mul and Add that a batch norm leaves into the layer beside them.",
         {intoLayerRules, normChainRules, intoNextLayerRules}},
        {"remove-reshapes",
         "Removes a Reshape, Squeeze or ExpandDims that changes nothing, and merges chains of them.",
         {reshapeRules}},
        {"remove-transposes",
         "Removes Transposes that cancel out or move no data, and merges chains of them.",
         {transposeRules}},
        {"fold-constants",
         "Computes what depends on constants and static shapes alone, unless the file would grow.",
         {foldingRules}},
        {"fuse-activations",
         "Moves a Relu, or a Minimum or Maximum that makes one, into the operator before it.",
         {fusionRules}},
        {"remove-identities",
         "Removes operators that give back what they were given, or whose result nothing reads.",
         {identityRules, idleClampRules, partRules}},
        {"merge-duplicates",
         "Computes once what is computed twice, and cuts a tensor into its rows in one go.",
         {duplicateRules}},
    };
}

} // namespace

std::unique_ptr<PassRegistry> makeBuiltInRegistry() {
    auto registry = std::make_unique<PassRegistry>();
    for (const CatalogRow& row : conversionRows())
        addRow(*registry, row);

    Pass cleanup{"cleanup",
                 "Repeats the seven passes from fold-batchnorm to merge-duplicates until nothing changes.",
                 {},
                 Pass::Role::Cleanup};
    for (const CatalogRow& row : cleanupRows())
        std::ranges::copy(addRow(*registry, row).rules, std::back_inserter(cleanup.rules));
    std::stable_partition(cleanup.rules.begin(), cleanup.rules.end(), std::mem_fn(&Rule::goesFirstInCleanup));
    registry->addToCatalog(std::move(cleanup));
    addRow(*registry, {"prevent-overwrites",
                       "Copies a tensor where TensorFlow Lite would write over one that is still needed.",
                       {overwriteRules},
                       Pass::Role::Finishing});
    return registry;
}

} // namespace gs
