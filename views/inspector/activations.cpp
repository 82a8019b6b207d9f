#include "views/inspector/activations.h"

#include "views/drawing/words.h"
#include "views/inspector/charts.h"
#include "views/inspector/describer.h"

namespace gs::views {
namespace {

QString shareLabel(double share) {
    return share > 0 && share < 0.001 ? "under 0.1%" : QString::number(100 * share, 'g', share < 0.1 ? 2 : 3) + '%';
}

void addDistribution(Page& page, const TensorProfile& profile) {
    const Statistics& statistics = profile.statistics;
    if (statistics.least < statistics.most) {
        addHistogram(page, statistics.histogram);
        page.row(numberLabel(statistics.least), Markup(numberLabel(statistics.most)).withColour(theme().muted));
        page.row("mean", numberLabel(statistics.mean));
    } else if (statistics.count > 0) {
        page.row("always", numberLabel(statistics.least));
    }
    if (statistics.notFinite > 0)
        page.row("NaN or infinite", Markup(QString::number(statistics.notFinite)).withColour(theme().removed.strong));
    if (const auto& levels = profile.levels) {
        page.row("can store", numberLabel(levels->range.least) + " to " + numberLabel(levels->range.most));
        page.row("levels used by 99%", QString("%1 of %2").arg(levels->usedByMost).arg(levels->all));
        page.row("clipped", shareLabel(levels->clippedShare));
    }
}

void addChannels(Page& page, const std::vector<TensorProfile::Range>& channels) {
    // A channel that is 8 times narrower than the widest loses 3 bits to their shared scale.
    constexpr float unequal = 8;
    Floats reaches;
    std::vector<TensorProfile::Range> fromZero;
    for (const auto& [least, most] : channels) {
        reaches.push_back(std::max(most, -least));
        fromZero.push_back({std::min(least, 0.0F), std::max(most, 0.0F)});
    }
    std::ranges::sort(reaches);
    const float median = reaches[(reaches.size() - 1) / 2];
    const float wide = median > 0 ? median * unequal : reaches.back();
    page.heading("Range by channel");
    addRangeBars(page, std::move(fromZero), wide);
    if (const auto count = std::ranges::count_if(reaches, [&](float reach) { return reach > wide; }))
        page.footnote(QString("%1 of %2 %3 up to %4 times as wide as the median.")
                          .arg(count)
                          .arg(channels.size())
                          .arg(count == 1 ? "channels is" : "channels are")
                          .arg(reaches.back() / median, 0, 'f', 0));
}

void addNoise(Page& page, const Analyses& analyses, const Value& value, NodeId producer) {
    const Shared<Measurements> noise = analyses.knownNoise();
    for (const TensorLoss& loss : noise ? std::span(noise->tensors) : std::span<const TensorLoss>()) {
        if (loss.node != producer || loss.name != value.name)
            continue;
        page.row(analyses.document().comparison() ? "against the first model" : "against the original",
                 qt(formatDecibels(loss.snr)));
        if (!loss.cause.empty())
            page.footnote(qt(fmt::format("It loses {}. Likely cause: {}.", formatDecibels(loss.drop), loss.cause)));
    }
}

} // namespace

void addActivations(Page& page, InspectorContext& context, ValueId tensor) {
    Analyses& analyses = context.diagramModel.analyses();
    const Document& document = analyses.document();
    const Side side = document.selection().side;
    const Result<TensorProfile>* found = analyses.profileOf(tensor, side);
    if (!found || !*found) {
        page.heading("Values");
        return page.footnote(found ? "They cannot be shown: " + qt(found->error().message) + '.'
                                   : "Running the model…");
    }
    const TensorProfile& profile = **found;
    page.heading(profile.isOnRealData ? "Values, on " + qt(formatCount(profile.samples, "sample"))
                                      : "Values, on random inputs");
    addDistribution(page, profile);
    if (side == Side::After)
        addNoise(page, analyses, document.model()[tensor], document.model().producer(tensor));
    if (!profile.isOnRealData)
        page.footnote("Real data tells more. " + page.link("Load\u00a0input\u00a0data…", context.askForData));
    if (!profile.channels.empty())
        addChannels(page, profile.channels);
    if (const QString caption = addFeatureMap(page, profile.firstSample); !caption.isEmpty())
        page.remark(caption);
}

} // namespace gs::views
