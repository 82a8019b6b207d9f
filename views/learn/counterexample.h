#pragma once

#include "core/rewrite/step.h"

#include <QString>

namespace gs::views {

/// A few columns of numbers that show a step to be wrong, as HTML: what went in, and both results.
/// `before` is the model that the step was made in.
QString counterexampleOf(const Model& before, const Step& step);

} // namespace gs::views
