#pragma once

#include "core/edit/editor.h"

namespace gs::edit {

/// A resize by less than a whole factor may stand for a scale, or for a size that the rest of the model needs.
enum class OddResizes : bool { Follow, KeepTheirSize };

/// This gives the inputs other dimensions, and takes along the sizes that operators have written into them. The shapes
/// may open dimensions, or give them numbers, but not both.
void resizeInputs(Editor& editor, const InputShapes& shapes, OddResizes oddResizes);

} // namespace gs::edit
