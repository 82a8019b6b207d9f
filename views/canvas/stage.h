#pragma once

#include "views/canvas/tags.h"
#include "views/layout/placement.h"

namespace gs::views {

enum class ViewMode : std::uint8_t { SideBySide, Overlay, Graph };

/// What the canvases show, and from where: the document's diagram, laid out off the GUI thread, and one camera.
class Stage : public QObject {
    Q_OBJECT
public:
    Stage(Advisor& advisor, Placer& placer);

    Document& document() const { return _document; }
    ViewMode mode() const { return _mode; }
    void setMode(ViewMode mode);
    /// Whether there are two sides to show, and the mode asks for them apart.
    bool isSplit() const { return _isDiff && _mode == ViewMode::SideBySide; }

    const Diagram& diagram() const { return *_diagram; }
    /// While this holds, the diagram is still that of an earlier state.
    bool isLayingOut() const { return _isLayingOut; }
    std::optional<std::size_t> selectedBox() const;
    Tags tags(std::optional<Side> side) const { return _isLayingOut ? Tags() : tagsFor(_advisor, side, _isDiff); }

    QPointF centre() const { return _centre; }
    qreal zoom() const { return _zoom; }
    /// Of one canvas.
    void setViewSize(QSizeF size) { _viewSize = size; }
    void pan(QPointF pixels);
    /// What is under the anchor, given from the canvas's middle, stays there.
    void zoomBy(qreal factor, QPointF anchor = {});
    void fit();

Q_SIGNALS:
    void diagramChanged();
    void cameraChanged();
    /// The selection or the tags have.
    void marksChanged();

private:
    void request();
    void show(Shared<Diagram> diagram, bool isDiff);
    void refine(Shared<Diagram> diagram);
    void look(const QRectF& at, qreal leastZoom);
    void lookAtSelection();

    Advisor& _advisor;
    Document& _document;
    Placer& _placer;
    ViewMode _mode = ViewMode::SideBySide;
    Shared<Diagram> _diagram = share(Diagram{});
    bool _isDiff = false;
    bool _isLayingOut = false;
    bool _mustReveal = false;
    QPointF _centre;
    qreal _zoom = 1;
    QSizeF _viewSize{600, 400};
    QTimer _requestTimer;
    Job _layout;
};

} // namespace gs::views
