#pragma once

#include "views/document/document.h"

#include <QSlider>

namespace gs::views {

/// The Scrubber drags the cursor through the steps.
class Scrubber : public QSlider {
    Q_OBJECT

public:
    explicit Scrubber(Document& document) : QSlider(Qt::Horizontal) {
        setAccessibleName("Step");
        setToolTip("Drag through the steps");
        const auto follow = [this, &document] {
            const QSignalBlocker quiet(this);
            setMaximum(static_cast<int>(document.stepCount()));
            setValue(static_cast<int>(document.position()));
            setEnabled(maximum() > 0 && !document.comparison());
        };
        connect(&document, &Document::moved, this, follow);
        connect(&document, &Document::progressed, this, follow);
        connect(this, &QSlider::valueChanged, this, [this, &document](int value) {
            const auto number = static_cast<StepNumber>(value);
            std::exchange(_hasDragged, isSliderDown()) ? document.seekOn(number) : document.seek(number);
        });
        connect(this, &QSlider::sliderReleased, this, [this] { _hasDragged = false; });
    }

private:
    bool _hasDragged = false;
};

} // namespace gs::views
