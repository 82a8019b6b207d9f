#pragma once

#include "views/document/analyses.h"
#include "views/panels/series_plot.h"

namespace gs::views {

/// The plot has the bytes that are live while each operator runs.
SeriesPlot* makeMemoryPlot(Analyses& analyses);
/// The plot has each tensor's signal-to-noise ratio, as far as that has been measured.
SeriesPlot* makeNoisePlot(Analyses& analyses);

} // namespace gs::views
