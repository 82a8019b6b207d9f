#pragma once

#include "core/rewrite/rule.h"

/// Each file ends with its own rules, in the order in which they are tried. Users' scripts rely on their names.
namespace gs::passes {

using Rules = std::vector<Rule>;

// recurrent/
Rules lstmRules();
Rules lstmCellRules();
Rules gruRules();
Rules rnnRules();
Rules loopRules();

// batchnorm/
Rules intoLayerRules();
Rules normChainRules();
Rules intoNextLayerRules();

// reshape/
Rules reshapeRules();
Rules transposeRules();

// fold/
Rules foldingRules();
Rules expansionRules();

// tidy/
Rules fusionRules();
Rules idleClampRules();
Rules identityRules();
Rules partRules();
Rules duplicateRules();

// lower_tf/
Rules activationIdiomRules();
Rules dilationRules();
Rules loweringRules();

} // namespace gs::passes
