#pragma once

#include "views/document/job.h"
#include "views/drawing/layout/diagram.h"
#include "views/drawing/layout/placer.h"

#include <QAbstractButton>

namespace gs::views {

/// A Sample is a model that comes with Graphstep.
struct Sample {
    /// These two name files among the resources. The second may be empty, and is compared with the first.
    const char* file;
    const char* comparedFile;
    const char* title;
    const char* invitation;
    /// A sample with data is opened with these passes, which commas separate.
    const char* dataFile = "";
    const char* passes = "";
};

inline constexpr auto samples = std::to_array<Sample>({
    {"keyword_spotter.gsir", "", "A keyword spotter", "Fold its batch norms, and unroll its LSTM."},
    {"shapes.onnx", "", "From PyTorch", "Watch ONNX become TFLite, and then int8.", "shapes.npy",
     "lower-onnx,cleanup,quantize"},
    {"gestures.gsir", "", "From float to int8", "Unroll an LSTM, and quantize it on its data.", "gestures.npy",
     "unroll-lstm,cleanup,quantize"},
    {"vendor_int8.gsir", "", "A vendor’s int8 model", "Clean it up, and see that no bit changes."},
    {"loudness.gsir", "loudness_int8.gsir", "Float against int8", "Find the layer that loses the accuracy."},
});

/// A SampleCard is a button with a picture of a sample's graph.
class SampleCard : public QAbstractButton {
    Q_OBJECT

public:
    SampleCard(const Sample& sample, Placer& placer);

    QSize sizeHint() const override { return {216, 212}; }
    QSize minimumSizeHint() const override { return {172, 212}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void layOutPicture();

    const Sample& _sample;
    Placer& _placer;
    /// The picture is laid out once the card is first seen, and is null until then.
    Shared<Diagram> _diagram;
    bool _isAskedFor = false;
    /// A card without its picture still works.
    Job _job{[](const Error& /*cause*/) {}};
};

} // namespace gs::views
