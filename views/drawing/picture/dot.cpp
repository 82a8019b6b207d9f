#include "views/drawing/picture/dot.h"

namespace gs::views {
namespace {

/// Graphviz reads escapes and HTML entities even in a quoted string.
QString dotString(QString text) {
    return '"' + text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n") + '"';
}

} // namespace

QByteArray dotOf(const Diagram& diagram, const Theme& theme) {
    const Emphasis none;
    const Scene scene{diagram, theme, none};
    const auto colourOf = [&](Mark mark) {
        if (mark == Mark::None)
            return QString();
        return QString(" color=\"%1\" fontcolor=\"%1\"").arg(scene.toneOf(mark).strong.name());
    };
    QString dot = "digraph model {\n  node [shape=box style=rounded fontname=\"sans-serif\"]\n"
                  "  edge [fontname=\"sans-serif\" fontsize=10]\n";
    for (const BoxId id : diagram.boxes.ids()) {
        const Box& box = diagram.boxes[id];
        const Card& card = diagram.cards[box.cardOn({})];
        // In the order of `Mark`.
        QStringList lines{std::array{"", "− ", "+ ", "~ "}[static_cast<std::size_t>(box.mark)] + card.title};
        for (const Card::Row& row : card.rows)
            lines.append((row.label + ' ' + row.value).trimmed());
        if (!card.footer.isEmpty())
            lines.append(card.footer);
        dot += QString("  n%1 [label=%2 tooltip=%3%4%5]\n")
                   .arg(QString::number(id.index()), dotString(lines.join('\n')), dotString(diagram.describe(id, {})),
                        box.port ? " shape=ellipse" : "", colourOf(box.mark));
    }
    for (const Link& link : diagram.links)
        dot += QString("  n%1 -> n%2 [label=%3%4%5]\n")
                   .arg(QString::number(link.from.index()), QString::number(link.to.index()),
                        dotString(diagram.labels[link.label].text), colourOf(link.mark),
                        link.mark == Mark::Removed ? " style=dashed" : "");
    return (dot + "}\n").toUtf8();
}

} // namespace gs::views
