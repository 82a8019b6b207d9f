#include "passes/catalog.h"

#include "passes/rules.h"

#include <algorithm>

namespace gs {
namespace {

using namespace passes;
using RuleFamily = Rules (*)();

struct CatalogRow {
    const char* name;
    const char* summary;
    /// The rules of these families are tried in this order.
    std::vector<RuleFamily> families;
    Pass::Role role = Pass::Role::Ordinary;
};

/// A family may be in several passes, which then have the very same rules.
class CatalogWriter {
public:
    explicit CatalogWriter(PassRegistry& registry) : _registry(registry) {}

    const Pass& add(const CatalogRow& row) {
        Pass pass{row.name, row.summary, {}, row.role};
        for (const RuleFamily family : row.families) {
            if (!_rules.contains(family))
                _rules[family] = _registry.addRules(family());
            std::ranges::copy(_rules[family], std::back_inserter(pass.rules));
        }
        return _registry.addToCatalog(std::move(pass));
    }

private:
    PassRegistry& _registry;
    std::unordered_map<RuleFamily, std::vector<const Rule*>> _rules;
};

std::vector<CatalogRow> conversionRows() {
    return {
        {"unroll-lstm",
         "Turns each LSTM into one cell per timestep, then each cell into its gates.",
         {lstmRules, lstmCellRules, integerLstmRules}},
        {"unroll-gru", "Turns each GRU into one cell per timestep, then each cell into its gates.", {gruRules}},
        {"unroll-rnn", "Turns each plain RNN into two FullyConnected layers per timestep.", {rnnRules}},
        {"unroll-loops",
         "Turns each While whose trip count can be proven into copies of its body.",
         {loopRules},
         Pass::Role::NeedsCleanup},
        {"lower-tf",
         "Turns each of TensorFlow's operators into TFLite's.",
         {gateRules, rectifierRules, dilationRules, samePaddingRules, branchRules, dropoutRules, fakeQuantRules,
          loweringRules},
         Pass::Role::Lowering},
        {"lower-onnx",
         "Turns each of ONNX's operators into TFLite's, with Transposes around the layers for the cleanup to cancel.",
         {onnxFoldingRules, onnxControlRules, onnxQuantizationRules, onnxLoweringRules, foldingRules, gateRules,
          lstmCellRules, gruRules, rnnRules},
         Pass::Role::Lowering},
        {"inline-composites",
         "Puts the graph of each composite operator in its place, for runtimes that have no composites.",
         {compositeRules},
         Pass::Role::OnRequest},
        {"expand-weights",
         "Stores compressed weights as the plain constants that they become. For integer layers, see dequantize.",
         {expansionRules, quantizedLayerRules},
         Pass::Role::OnRequest},
    };
}

std::vector<CatalogRow> cleanupRows() {
    return {
        {"fuse-patterns",
         "Turns a spelled-out activation, softmax, L2 norm, dilation or dense layer into one operator.",
         {gateRules, rectifierRules, normalizationRules, dilationRules, matrixProductRules}},
        {"fold-batchnorm",
         "Folds the Mul and Add that a batch norm leaves into the layer beside them.",
         {intoLayerRules, normChainRules, intoNextLayerRules}},
        {"remove-reshapes",
         "Removes a Reshape, Squeeze or ExpandDims that changes nothing, and merges chains of them.",
         {reshapeRules, reshapedElementwiseRules}},
        {"remove-transposes",
         "Moves Transposes through the graph until they cancel, or go into weights or a matrix product.",
         {transposeRules, chainRules, absorberRules, regionRules},
         Pass::Role::NeedsCleanup},
        {"fold-pads",
         "Turns a Pad into the SAME padding of the convolution or pool behind it, and merges Pads.",
         {padChainRules, samePaddingRules}},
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

std::vector<CatalogRow> closingRows() {
    return {
        {"fuse-norms",
         "Turns a spelled-out instance norm or RMS norm into Circle's operator, for a .circle export.",
         {circleNormRules},
         Pass::Role::OnRequest},
        {"quantize",
         "Turns each float operator into one of int8, with the ranges that real data shows. Cells get int16.",
         {integerSpellingRules, equalizationRules, int8Rules},
         Pass::Role::OnRequest},
        {"quantize-int16",
         "Turns each float operator into one of int16 with int8 weights, with the ranges that real data shows.",
         {integerSpellingRules, equalizationRules, int16Rules},
         Pass::Role::OnRequest},
        {"dequantize",
         "Turns each quantized or hybrid operator into a float one. The ports keep their types.",
         {expansionRules, dequantizationRules},
         Pass::Role::OnRequest},
        {"fit-target",
         "Rewrites what the chosen target refuses, and nothing else. Exact rules come before those that lose accuracy.",
         {expansionRules,   compositeRules,       foldingRules,    identityRules,      partRules,          reshapeRules,
          declarationRules, movementRules,        signedByteRules, matrixProductRules, layerSpellingRules, rankRules,
          formulaRules,     integerSpellingRules, tableRules,      approximationRules, floatFallbackRules, lstmRules,
          lstmCellRules,    integerLstmRules,     gruRules,        rnnRules,           loopRules},
         Pass::Role::Fitting},
        {"reorder-for-memory",
         "Runs the operators in an order in which less memory is needed at the peak.",
         {reorderingRules},
         Pass::Role::OnRequest},
        {"retype-ports",
         "Gives the inputs and outputs the types that are chosen for them, under the same names.",
         {portRules},
         Pass::Role::Ports},
        {"prevent-overwrites",
         "Copies a tensor where TensorFlow Lite would write over one that is still needed.",
         {overwriteRules},
         Pass::Role::Finishing},
    };
}

} // namespace

std::unique_ptr<PassRegistry> makeBuiltInRegistry() {
    auto registry = std::make_unique<PassRegistry>();
    CatalogWriter catalog(*registry);
    for (const CatalogRow& row : conversionRows())
        catalog.add(row);

    Pass cleanup{"cleanup",
                 "Repeats the nine passes from fuse-patterns to merge-duplicates until nothing changes.",
                 {},
                 Pass::Role::Cleanup};
    for (const CatalogRow& row : cleanupRows())
        std::ranges::copy(catalog.add(row).rules, std::back_inserter(cleanup.rules));
    std::stable_partition(cleanup.rules.begin(), cleanup.rules.end(), std::mem_fn(&Rule::goesFirstInCleanup));
    registry->addToCatalog(std::move(cleanup));
    for (const CatalogRow& row : closingRows())
        catalog.add(row);
    return registry;
}

} // namespace gs
