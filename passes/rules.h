#pragma once

#include "core/rewrite/rule.h"

/// Each file ends with its own rules, in the order in which they are tried. Users' scripts rely on their names.
namespace gs::passes {

using Rules = std::vector<Rule>;

// These are defined in recurrent/.
Rules lstmRules();
Rules lstmCellRules();
Rules integerLstmRules();
Rules gruRules();
Rules rnnRules();
Rules loopRules();

// These are defined in batchnorm/.
Rules intoLayerRules();
Rules normChainRules();
Rules intoNextLayerRules();

// These are defined in layout/.
Rules reshapeRules();
Rules reshapedElementwiseRules();
Rules transposeRules();
Rules chainRules();
Rules absorberRules();
Rules regionRules();

// These are defined in patterns/.
Rules gateRules();
Rules rectifierRules();
Rules normalizationRules();
Rules dilationRules();
Rules matrixProductRules();
Rules samePaddingRules();
Rules padChainRules();
Rules circleNormRules();
Rules compositeRules();

// These are defined in fold/.
Rules foldingRules();
Rules expansionRules();

// These are defined in tidy/.
Rules fusionRules();
Rules idleClampRules();
Rules identityRules();
Rules partRules();
Rules duplicateRules();
Rules overwriteRules();

// These are defined in quantize/.
Rules integerSpellingRules();
Rules equalizationRules();
Rules int8Rules();
Rules int16Rules();
Rules dequantizationRules();
Rules quantizedLayerRules();
Rules portRules();

// These are defined in lower_tf/.
Rules branchRules();
Rules dropoutRules();
Rules fakeQuantRules();
Rules loweringRules();

// These are defined in lower_onnx/.
Rules onnxFoldingRules();
Rules onnxControlRules();
Rules onnxQuantizationRules();
Rules onnxLoweringRules();

// These are defined in fit/.
Rules declarationRules();
Rules movementRules();
Rules rankRules();
Rules layerSpellingRules();
Rules formulaRules();
Rules approximationRules();
Rules signedByteRules();
Rules tableRules();
Rules floatFallbackRules();

// This is defined in memory/.
Rules reorderingRules();

} // namespace gs::passes
