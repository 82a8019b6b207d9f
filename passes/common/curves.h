#pragma once

#include "core/rewrite/builder.h"

// TFLite lacks these functions of one float. Each draft is the last of the operators that spell one.
namespace gs::passes {

/// A ScaledElu is scale · x above zero, and scale · depth · (exp(x / width) − 1) below.
struct ScaledElu {
    float scale = 1;
    float depth = 1;
    float width = 1;
};

Draft spellScaledElu(ValueRef x, ScaledElu curve, Builder& builder);
Draft spellSoftplus(ValueRef x, Builder& builder);
Draft spellSoftsign(ValueRef x, Builder& builder);
Draft spellErf(ValueRef x, Builder& builder);

} // namespace gs::passes
