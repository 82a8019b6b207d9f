#include "views/panels/sample_card.h"

#include "core/formats/files.h"
#include "views/drawing/layout/layout.h"
#include "views/drawing/picture/close_up.h"
#include "views/drawing/picture/painted_surface.h"

#include <QFile>

namespace gs::views {

SampleCard::SampleCard(const Sample& sample, Placer& placer) : _sample(sample), _placer(placer) {
    setText(sample.title);
    setAccessibleDescription(sample.invitation);
    setCursor(Qt::PointingHandCursor);
    setAttribute(Qt::WA_Hover);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void SampleCard::layOutPicture() {
    _isAskedFor = true;
    QFile file(QString(":/samples/") + _sample.file);
    file.open(QIODevice::ReadOnly);
    _job.start([this, source = file.readAll().toStdString()](const Job::Link& link) {
        const Model model = orFail(readModel(Bytes::from(source), _sample.file)).model;
        const ExcerptPlan tight;
        Diagram diagram = makeDiagram({.model = model, .graph = model.mainGraph(), .patch = {}, .excerpt = &tight});
        layOut(diagram, _placer, link.stop());
        link.post([this, ready = share(std::move(diagram))] {
            _diagram = ready;
            update();
        });
    });
}

void SampleCard::paintEvent(QPaintEvent* /*event*/) {
    constexpr int pictureHeight = 138;
    constexpr qreal zoom = 0.56;
    if (!_isAskedFor)
        layOutPicture();
    QPainter painter(this);
    PaintedSurface surface(painter);
    surface.box(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, theme().surface,
                {underMouse() || hasFocus() ? theme().accent.strong : theme().border});
    painter.fillRect(1, pictureHeight, width() - 2, 1, theme().border);
    const QRect words(12, pictureHeight + 9, width() - 24, 20);
    painter.setPen(theme().text);
    painter.setFont(interfaceFont(13, QFont::DemiBold));
    painter.drawText(words, Qt::AlignVCenter, text());
    painter.setPen(theme().muted);
    painter.setFont(interfaceFont(12));
    painter.drawText(words.adjusted(0, 22, 0, 40), Qt::TextWordWrap, _sample.invitation);
    if (!_diagram)
        return;

    const QRect picture(1, 1, width() - 2, pictureHeight - 1);
    painter.setClipRect(picture);
    painter.translate(width() / 2.0, 10);
    painter.scale(zoom, zoom);
    painter.translate(-_diagram->boxes.front().frame.center().x(), -_diagram->bounds.top());
    const Emphasis none;
    drawCloseUp(surface, {*_diagram, theme(), none, {}, painter.transform().inverted().mapRect(QRectF(picture))},
                Detail::Everything);
}

} // namespace gs::views
