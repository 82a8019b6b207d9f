#pragma once

#include "passes/common/storage.h"

namespace gs::passes {

/// A model may bring its own scales, as rounding operators between float ones. This gives the value in a storage of i8.
/// The operators that lie between it and earlier Dequantizes are made again in integers, if all of them can be. If not,
/// the value is quantized as it is.
ValueRef computedBetweenScales(ValueRef value, const Storage& storage, Builder& builder);

} // namespace gs::passes
