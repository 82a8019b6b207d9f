#pragma once

#include "core/edit/editor.h"
#include "core/edit/shapes/sample_map.h"

namespace gs::edit {

/// This rewrites the model to do for each of `size` samples what it did for one. The size may be dynamic.
void changeBatch(Editor& editor, const SampleMap& samples, Dim size);

} // namespace gs::edit
