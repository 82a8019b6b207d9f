#include "views/panels/plots.h"

#include "core/ops/op.h"
#include "views/drawing/words.h"

namespace gs::views {
namespace {

Series memorySeries(Analyses& analyses) {
    const Result<std::vector<OperatorCosts>>* operators = analyses.operatorCosts();
    if (!operators)
        return {};
    if (!*operators || (*operators)->empty())
        return {.caption = *operators ? "This graph has no operators." : sentence(operators->error().message)};
    Series series{.spell = [](double bytes) { return qt(formatBytes(bytes)); }, .isAmount = true};
    for (const OperatorCosts& costs : **operators)
        series.points.push_back({costs.node, costs.liveBytes});
    const auto peak = std::ranges::max_element(series.points, {}, &Series::Point::figure);
    const Document& document = analyses.document();
    const Node& node = document.model()[peak->node];
    series.notable = peak - series.points.begin();
    series.caption =
        QString("Live activations peak at %1, in %2 %3")
            .arg(series.spell(peak->figure), qt(titleOf(node)), document.shortName(nameOf(document.model(), node), 50));
    return series;
}

Series noiseSeries(const Analyses& analyses) {
    // Above this, only the rounding of floats is left, which would flatten all that matters.
    constexpr double highestShown = 80;
    const Shared<Measurements> noise = analyses.knownNoise();
    if (!noise)
        return {};
    const std::vector<const TensorLoss*> worst = noise->worstTensors(1);
    Series series{.spell = [](double decibels) { return QString("%1 dB").arg(std::round(decibels) + 0); }};
    for (const TensorLoss& tensor : noise->tensors) {
        if (!tensor.node)
            continue;
        if (!worst.empty() && worst[0] == &tensor)
            series.notable = series.points.size();
        series.points.push_back({tensor.node, std::clamp(tensor.snr, -20.0, highestShown)});
    }
    return series;
}

} // namespace

SeriesPlot* makeMemoryPlot(Analyses& analyses) {
    auto* plot = new SeriesPlot("Memory", analyses.document(), [&analyses] { return memorySeries(analyses); });
    QObject::connect(&analyses, &Analyses::finished, plot, &SeriesPlot::outdate);
    return plot;
}

SeriesPlot* makeNoisePlot(Analyses& analyses) {
    auto* plot =
        new SeriesPlot("Noise along the graph", analyses.document(), [&analyses] { return noiseSeries(analyses); });
    QObject::connect(&analyses, &Analyses::noiseMeasured, plot, &SeriesPlot::outdate);
    QObject::connect(&analyses.document(), &Document::progressed, plot, &SeriesPlot::outdate);
    return plot;
}

} // namespace gs::views
