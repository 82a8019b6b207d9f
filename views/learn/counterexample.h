#pragma once

#include "core/rewrite/step.h"

#include <QString>

namespace gs::views {

/// The result is an HTML table that shows a step to be wrong: what went in, and both results. `before` is the model
/// that the step was made in.
QString counterexampleOf(const Model& before, const Step& step);

} // namespace gs::views
