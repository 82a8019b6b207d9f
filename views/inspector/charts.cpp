#include "views/inspector/charts.h"

#include "views/drawing/theme.h"
#include "views/drawing/words.h"

#include <QPainter>

namespace gs::views {
namespace {

constexpr int chartHeight = 40;

int leftOfBar(std::size_t bar, std::size_t bars, QSize size) {
    return static_cast<int>(bar * static_cast<std::size_t>(size.width()) / bars);
}

/// Bars are parted by a gap where there is room for one.
int widthOfBar(std::size_t bar, std::size_t bars, QSize size) {
    const int pitch = leftOfBar(bar + 1, bars, size) - leftOfBar(bar, bars, size);
    return pitch > 2 ? pitch - 1 : std::max(pitch, 1);
}

/// A FeatureMap is the first image of a tensor whose channels come last.
struct FeatureMap {
    std::span<const float> values;
    Dim rows = 0;
    Dim columns = 0;
    Dim channels = 0;

    /// The picture is grey for one channel, and in colour for three. It is stretched from black to white.
    QImage pictureOf(Dim firstChannel, Dim count) const {
        constexpr Dim mostPixels = 512;
        QImage image(static_cast<int>(std::min(columns, mostPixels)), static_cast<int>(std::min(rows, mostPixels)),
                     QImage::Format_RGB32);
        const auto valueAt = [&](int x, int y, Dim channel) {
            const Dim pixel = y * rows / image.height() * columns + x * columns / image.width();
            const float value = values[static_cast<std::size_t>(pixel * channels + firstChannel + channel % count)];
            return std::isfinite(value) ? double{value} : 0;
        };
        double least = valueAt(0, 0, 0);
        double most = least;
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                least = std::min({least, valueAt(x, y, 0), valueAt(x, y, 1), valueAt(x, y, 2)});
                most = std::max({most, valueAt(x, y, 0), valueAt(x, y, 1), valueAt(x, y, 2)});
            }
        }
        const auto level = [&](double value) {
            return most > least ? static_cast<int>(255 * (value - least) / (most - least)) : 0;
        };
        for (int y = 0; y < image.height(); ++y)
            for (int x = 0; x < image.width(); ++x)
                image.setPixel(x, y, qRgb(level(valueAt(x, y, 0)), level(valueAt(x, y, 1)), level(valueAt(x, y, 2))));
        return image;
    }
};

} // namespace

void addHistogram(Page& page, std::span<const std::size_t> counts) {
    page.picture(chartHeight, [bars = std::vector(counts.begin(), counts.end())](QPainter& painter, QSize size) {
        painter.fillRect(0, size.height() - 1, size.width(), 1, theme().border);
        const std::size_t most = std::max<std::size_t>(std::ranges::max(bars), 1);
        for (std::size_t bar = 0; bar < bars.size(); ++bar) {
            // Rounded up, so that one outlier shows.
            const auto height =
                static_cast<int>((bars[bar] * static_cast<std::size_t>(size.height()) + most - 1) / most);
            painter.fillRect(leftOfBar(bar, bars.size(), size), size.height() - height,
                             widthOfBar(bar, bars.size(), size), height, theme().faint);
        }
    });
}

void addRangeBars(Page& page, std::vector<TensorProfile::Range> ranges, float wide) {
    page.picture(chartHeight, [ranges = std::move(ranges), wide](QPainter& painter, QSize size) {
        double least = 0;
        double most = std::numeric_limits<float>::min();
        for (const TensorProfile::Range& range : ranges) {
            least = std::min<double>(least, range.least);
            most = std::max<double>(most, range.most);
        }
        const auto heightOf = [&](double value) {
            const double share = (most - value) / (most - least);
            return std::isfinite(share) ? static_cast<int>(share * (size.height() - 1)) : 0;
        };
        painter.fillRect(0, heightOf(0), size.width(), 1, theme().border);
        // The wide ones come last, so that no neighbour hides one.
        for (const bool isWide : {false, true})
            for (std::size_t bar = 0; bar < ranges.size(); ++bar)
                if (const auto& [low, high] = ranges[bar]; (std::max(high, -low) > wide) == isWide)
                    painter.fillRect(leftOfBar(bar, ranges.size(), size), heightOf(high),
                                     widthOfBar(bar, ranges.size(), size), heightOf(low) - heightOf(high) + 1,
                                     isWide ? theme().shade(Colouring::Noise, 3) : theme().faint);
    });
}

QString addFeatureMap(Page& page, const Tensor& tensor) {
    const Shape& shape = tensor.shape();
    if (shape.size() < 3 || shape.size() > 4 || tensor.count() == 0 || shape[1] < 2 || shape[2] < 2)
        return {};
    const FeatureMap map{tensor.as<float>(), shape[1], shape[2], shape.size() == 4 ? shape[3] : 1};
    constexpr Dim mostTiles = 6;
    const bool isColour = map.channels == 3;
    std::vector<QImage> tiles;
    for (Dim channel = 0; channel < (isColour ? 1 : std::min(map.channels, mostTiles)); ++channel)
        tiles.push_back(map.pictureOf(channel, isColour ? 3 : 1));

    const int across = static_cast<int>(std::min<std::size_t>(tiles.size(), 3));
    const int down = (static_cast<int>(tiles.size()) + across - 1) / across;
    const double aspect = std::clamp(static_cast<double>(map.rows) / static_cast<double>(map.columns), 0.25, 1.0);
    page.heading("Feature map");
    page.picture(static_cast<int>(page.width() * aspect * down / across), [=](QPainter& painter, QSize size) {
        const QSize cell(size.width() / across, size.height() / down);
        for (int index = 0; const QImage& tile : tiles) {
            painter.drawImage(
                QRect(QPoint(index % across * cell.width(), index / across * cell.height()), cell - QSize(2, 2)), tile);
            ++index;
        }
    });
    if (isColour || map.channels == 1)
        return "the first sample";
    return QString("the first sample, channels 0 to %1 of %2").arg(tiles.size() - 1).arg(map.channels);
}

} // namespace gs::views
