#pragma once

#include "core/base/words.h"
#include "core/ir/model.h"

#include <QString>

// Text for the window. Whatever comes from a model goes through here, and is then shown as plain text or escaped.

namespace gs::views {

/// For text that is safe to print already.
inline QString qt(std::string_view text) {
    return QString::fromUtf8(text);
}

/// For a name from a model.
inline QString qtName(std::string_view name, std::size_t most = 200) {
    return qt(shortenText(name, most));
}

/// A tooltip takes anything that looks like markup for markup, so this makes it markup that shows the text.
inline QString toolTipFor(const QString& text) {
    return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

/// The same for the text of a menu item or a button, in which & marks a key.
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

/// "1×24×?"
inline QString shapeLabel(const TensorType& type) {
    if (!type.shape || type.shape->empty())
        return type.shape ? "scalar" : "?";
    QString label;
    for (const Dim dim : *type.shape)
        label += (label.isEmpty() ? "" : "×") + (dim == dynamicDim ? QString("?") : QString::number(dim));
    return label;
}

/// "f32 1×24"
inline QString typeLabel(const TensorType& type) {
    return qt(info(type.element).name) + ' ' + shapeLabel(type);
}

} // namespace gs::views
