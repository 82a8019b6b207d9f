#pragma once

#include "core/base/words.h"
#include "core/ir/model.h"

#include <QString>

// These functions make text for the window. All that comes from a model goes through them, and is then shown as plain
// text or escaped.

namespace gs::views {

/// The text must be safe to print already.
inline QString qt(std::string_view text) {
    return QString::fromUtf8(text);
}

/// This makes a name from a model safe to show.
inline QString qtName(std::string_view name, std::size_t most = 200) {
    return qt(shortenText(name, most));
}

/// A tooltip takes anything that looks like markup for markup, so this makes it markup that shows the text.
inline QString toolTipFor(const QString& text) {
    return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

/// This escapes the text of a menu item or a button, in which & marks a key.
inline QString withoutMnemonics(QString text) {
    return text.replace('&', "&&");
}

inline QString capitalizeText(QString text) {
    return text.replace(0, 1, text.left(1).toUpper());
}

inline QString sentence(std::string_view text) {
    return text.empty() ? QString()
                        : capitalizeText(qt(text)) + (text.ends_with('.') || text.ends_with('?') ? "" : ".");
}

inline QString graphLabel(const Model& model, GraphId graph, std::size_t most) {
    return model[graph].name.empty() ? QString("graph %1").arg(graph.index()) : qtName(model[graph].name, most);
}

/// The label reads like "1×24×?".
inline QString shapeLabel(const TensorType& type) {
    if (!type.shape || type.shape->empty())
        return type.shape ? "scalar" : "?";
    QString label;
    for (const Dim dim : *type.shape)
        label += (label.isEmpty() ? "" : "×") + (dim == dynamicDim ? QString("?") : QString::number(dim));
    return label;
}

/// The label reads like "f32 1×24".
inline QString typeLabel(const TensorType& type) {
    return qt(info(type.element).name) + ' ' + shapeLabel(type);
}

} // namespace gs::views
