#include "views/drawing/picture/dot.h"

namespace gs::views {
namespace {

/// Graphviz reads escapes and HTML entities even in a quoted string.
QString dotString(QString text) {
    return '"' + text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n") + '"';
}

QString dotColourOf(const Scene& scene, Mark mark) {
    if (mark == Mark::None)
        return {};
    return QString(" color=\"%1\" fontcolor=\"%1\"").arg(scene.toneOf(mark).strong.name());
}

QString dotLabelOf(const Scene& scene, BoxId id) {
    const Box& box = scene.diagram.boxes[id];
    const Card& card = scene.diagram.cards[box.cardOn(scene.side)];
    // In the order of `Mark`.
    QStringList lines{std::array{"", "− ", "+ ", "~ "}[static_cast<std::size_t>(box.markOn(scene.side))] + card.title};
    for (const Card::Row& row : card.rows)
        lines.append((row.label + ' ' + row.value).trimmed());
    lines.append(card.footer);
    if (const Shade* shade = scene.diagram.shadeOf(id, scene.side))
        lines.append(shade->figure);
    lines.removeAll({});
    return dotString(lines.join('\n'));
}

QString dotStatementsOf(const Scene& scene) {
    const Diagram& diagram = scene.diagram;
    const auto nameOf = [&](BoxId id) {
        return (scene.side == Side::Before ? "b" : "n") + QString::number(id.index());
    };
    QString dot;
    for (const BoxId id : diagram.boxes.ids()) {
        const Box& box = diagram.boxes[id];
        if (!box.cardOn(scene.side))
            continue;
        QString look = (box.port ? " shape=ellipse" : "") + dotColourOf(scene, box.markOn(scene.side));
        if (diagram.shadeOf(id, scene.side) && !box.port)
            look += QString(R"( style="rounded,filled" fillcolor="%1" fontcolor="%2")")
                        .arg(scene.colourOf(id).name(), inkOn(scene.colourOf(id)).name());
        dot += QString("  %1 [label=%2 tooltip=%3%4]\n")
                   .arg(nameOf(id), dotLabelOf(scene, id), dotString(diagram.describe(id, scene.side)), look);
    }
    for (const Link& link : diagram.links)
        if (link.isOn(scene.side))
            dot +=
                QString("  %1 -> %2 [label=%3%4%5]\n")
                    .arg(nameOf(link.from), nameOf(link.to), dotString(diagram.labels[link.labelOn(scene.side)].text),
                         dotColourOf(scene, link.mark), link.mark == Mark::Removed ? " style=dashed" : "");
    return dot;
}

} // namespace

QByteArray dotOf(const Panes& panes, const Theme& theme) {
    const Emphasis none;
    QString dot = "digraph model {\n  node [shape=box style=rounded fontname=\"sans-serif\"]\n"
                  "  edge [fontname=\"sans-serif\" fontsize=10]\n";
    if (panes.isSplit)
        dot += dotStatementsOf({*panes.before, theme, none, Side::Before}) +
               dotStatementsOf({*panes.after, theme, none, Side::After});
    else
        dot += dotStatementsOf({*panes.after, theme, none});
    return (dot + "}\n").toUtf8();
}

} // namespace gs::views
