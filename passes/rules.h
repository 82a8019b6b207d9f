#pragma once

#include "core/rewrite/rule.h"

/// Every built-in rule. Users' scripts rely on the rules' names.
namespace gs::passes {

// lower_tf/
std::vector<const Rule*> loweringRules();

// recurrent/
extern const Rule lstmIntoCells, bidirectionalLstmIntoCells, lstmCellIntoGates;
extern const Rule gruIntoCells, circleGruIntoCells, gruCellIntoGates;
extern const Rule rnnIntoCells, bidirectionalRnnIntoCells, rnnCellIntoLayers;
extern const Rule loopIntoIterations, inlineIteration;

// batchnorm/
extern const Rule mulIntoConv, addIntoConv, mulIntoDepthwise, addIntoDepthwise, mulIntoTransposeConv,
    addIntoTransposeConv, mulIntoDense, addIntoDense;
extern const Rule normIntoNextLayer, mergeNorms;

// reshape/
extern const Rule sameShape, mergeReshapes, constantTarget, reshapeIntoDense, concatIntoPack;
extern const Rule identityTranspose, mergeTransposes, transposeAsReshape, transposesAroundElementwise;

// fold/
extern const Rule foldOperator, foldShape, narrowShape;
extern const Rule expandConstant, dropZeroInitializer;

// tidy/
extern const Rule fuseActivation, mergeClamps, redundantClamp;
extern const Rule neutralOperand, movesNothing, unusedResult;
/// A function, since parsing it needs the operator table.
const Rule& doubleNegation();
extern const Rule unpackOfPack, joinOfParts, sliceOfConcat, dropEmptyParts, flattenConcats;
extern const Rule mergeTwins, slicesIntoUnpack;

} // namespace gs::passes
