#pragma once

#include "core/verify/tensor_profile.h"
#include "views/panels/page.h"

// These functions add small pictures to a page.

namespace gs::views {

void addHistogram(Page& page, std::span<const std::size_t> counts);

/// Each channel gets a bar from its least value to its greatest. Those that are wider than `wide` stand out.
void addRangeBars(Page& page, std::vector<TensorProfile::Range> ranges, float wide);

/// The tensor holds floats. The result says what the picture shows, and is empty if the tensor is no image.
QString addFeatureMap(Page& page, const Tensor& tensor);

} // namespace gs::views
