#include "views/inspector/inspector.h"

#include "views/drawing/words.h"
#include "views/inspector/advice.h"
#include "views/inspector/values_dialog.h"

namespace gs::views {

Inspector::Inspector(FindingsCache& findingsCache, Editing& editing)
    : PageView("Inspector", std::bind_front(&Inspector::write, this)),
      _document(findingsCache.document()), _context{.findingsCache = findingsCache,
                                                    .diagramModel = editing.diagramModel(),
                                                    .editing = editing,
                                                    .statistics = _statistics,
                                                    .save = [this](const Offer& offer) { Q_EMIT saveWanted(offer); },
                                                    .askForData = [this] { Q_EMIT dataWanted(); },
                                                    .showValues = std::bind_front(&Inspector::showValues, this),
                                                    .showScales = std::bind_front(&Inspector::showScales, this)} {
    connect(&findingsCache, &FindingsCache::changed, this, &Inspector::outdate);
    connect(&_statistics, &StatisticsCache::finished, this, &Inspector::outdate);
    connect(&_document.selectionModel(), &SelectionModel::graphChanged, this, &Inspector::outdate);
    connect(&_document, &Document::breakpointsChanged, this, &Inspector::outdate);
    connect(&_document, &Document::progressed, this, [this] {
        if (_document.hasAllSteps() && _document.selection())
            outdate();
    });
    connect(&editing.diagramModel().problems(), &Problems::changed, this, &Inspector::outdate);
    connect(&editing.diagramModel().analyses(), &Analyses::fitChanged, this, &Inspector::outdate);
    connect(&editing.diagramModel().analyses(), &Analyses::finished, this, [this] {
        if (_document.selection())
            outdate();
    });
    connect(&editing.diagramModel(), &DiagramModel::diagramChanged, this, [this] {
        if (_document.selection().block)
            outdate();
    });
}

bool Inspector::write(Page& page) {
    if (!_document.isLoaded())
        return false;
    const Selection& selection = _document.selection();
    if (selection.pass)
        describePass(page, _context);
    else if (!selection.others.empty())
        describeNodes(page, _context);
    else if (selection.node)
        describeNode(page, _context);
    else if (selection.tensor)
        describeTensor(page, _context);
    else if (selection.block)
        describeBlock(page, _context);
    else
        describeModel(page, _context);
    const bool isSame = _shown == selection;
    _shown = selection;
    return isSame;
}

void Inspector::showValues(const Shared<Value>& constant, ValueId editable) {
    Result<Weights> weights = weightsOf(*constant);
    if (!weights)
        return;
    ValuesDialog::Apply apply;
    if (editable && weights->stored.type == constant->type)
        apply = [&editing = _context.editing, constant, editable](const Bytes& data) {
            if (!editing.isPossible() || editing.model().find(editable) != constant)
                return Result<void>(error("the constant has changed since this window was opened"));
            return editing.make(edit::setValues(editing.model(), editable, constant->type, data));
        };
    (new ValuesDialog(qtName(constant->name), std::move(*weights), apply, window()))->show();
}

void Inspector::showScales(const Shared<Value>& tensor, ValueId editable) {
    const Floats& scales = tensor->quantization.scale;
    ValuesDialog::Apply apply;
    if (editable)
        apply = [&editing = _context.editing, tensor, editable](const Bytes& data) {
            if (!editing.isPossible() || editing.model().find(editable) != tensor)
                return Result<void>(error("the tensor has changed since this window was opened"));
            Quantization quantization = tensor->quantization;
            quantization.scale = data.elements<float>(quantization.scale.size());
            return editing.make(edit::setQuantization(editing.model(), editable, quantization));
        };
    Weights column{{{ElementType::Float32, gs::Shape{std::ssize(scales), 1}}, Bytes::from(scales)}};
    (new ValuesDialog("The scales of " + qtName(tensor->name), std::move(column), apply, window()))->show();
}

} // namespace gs::views
