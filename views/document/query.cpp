#include "views/document/query.h"

#include "core/ops/op.h"
#include "views/drawing/words.h"

#include <QRegularExpression>

#include <algorithm>

namespace gs::views {
namespace {

/// So that "conv_2d" finds Conv2D.
QString plainTitle(QString title) {
    return title.remove('_').remove(' ');
}

/// A word names an element type as Graphstep spells it, or as NumPy does.
std::optional<ElementType> elementNamedBy(const QString& word) {
    const std::string name = (word.startsWith("type:", Qt::CaseInsensitive) ? word.mid(5) : word).toStdString();
    for (const ElementInfo& element : elementTypes())
        if (equalIgnoringCase(name, element.name) || equalIgnoringCase(name, element.symbol))
            return element.type;
    return std::nullopt;
}

class Word {
public:
    explicit Word(const QString& text)
        : _isTitle(text.startsWith("op:", Qt::CaseInsensitive)), _text(text), _element(elementNamedBy(text)) {
        _title = plainTitle(_isTitle ? text.mid(3) : text);
        static const QRegularExpression shape(R"(^[\[(]?((?:\d+|\?)(?:[x×,](?:\d+|\?))*)[x×,]?[\])]?$)");
        static const QRegularExpression separator("[x×,]");
        for (const QString& dim : shape.match(text).captured(1).split(separator, Qt::SkipEmptyParts))
            _dims.push_back(dim == "?" ? dynamicDim : dim.toLongLong());
    }

    bool fits(const Value& value) const {
        if (value.type.element == _element)
            return true;
        const std::optional<Shape>& shape = value.type.shape;
        if (!_dims.empty() && shape &&
            std::search(shape->begin(), shape->end(), _dims.begin(), _dims.end()) != shape->end())
            return true;
        return !_isTitle && qt(value.name).contains(_text, Qt::CaseInsensitive);
    }

    /// By its title, its results, or the constants on its card.
    bool fits(const Model& model, const Node& node) const {
        const auto fitsTitle = [&](const std::string& title) {
            const QString plain = plainTitle(qt(title));
            return _isTitle ? plain.compare(_title, Qt::CaseInsensitive) == 0
                            : !_title.isEmpty() && plain.contains(_title, Qt::CaseInsensitive);
        };
        return fitsTitle(titleOf(node)) || fitsTitle(operatorNameOf(node)) ||
               std::ranges::any_of(node.results, [&](ValueId id) { return fits(model[id]); }) ||
               std::ranges::any_of(node.operands, [&](ValueId id) {
                   return id && (model[id].data || model[id].isVariable) && fits(model[id]);
               });
    }

private:
    bool _isTitle;
    QString _text;
    std::optional<ElementType> _element;
    QString _title;
    Shape _dims;
};

} // namespace

std::vector<Selection> findAll(const Model& model, const QString& query, const std::stop_token& stop) {
    std::vector<Word> words;
    for (const QString& text : query.simplified().replace(", ", ",").split(' ', Qt::SkipEmptyParts))
        words.emplace_back(text);
    std::vector<Selection> found;
    const auto addPorts = [&](const std::vector<ValueId>& ports) {
        for (const ValueId id : ports)
            if (std::ranges::all_of(words, [&](const Word& word) { return word.fits(model[id]); }))
                found.push_back({.tensor = id});
    };
    for (const GraphId graph : words.empty() ? std::vector<GraphId>() : model.graphs()) {
        addPorts(model[graph].inputs);
        const auto firstNode = std::ssize(found);
        for (const NodeId id : model.nodesOf(graph))
            if (!stop.stop_requested() &&
                std::ranges::all_of(words, [&](const Word& word) { return word.fits(model, model[id]); }))
                found.push_back({id});
        std::ranges::stable_sort(found.begin() + firstNode, found.end(), {},
                                 [&](const Selection& match) { return model[match.node].order; });
        addPorts(model[graph].outputs);
    }
    return found;
}

} // namespace gs::views
