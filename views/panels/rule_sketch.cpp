#include "views/panels/rule_sketch.h"

#include "core/ops/attributes.h"
#include "views/drawing/theme.h"
#include "views/drawing/words.h"

#include <QPainter>

namespace gs::views {

RuleSketch::RuleSketch(Document& document) : _document(document) {
    setAccessibleName("Before and after");
    setObjectName("sketch");
    setFixedHeight(62);
}

std::vector<RuleSketch::Chip> RuleSketch::chipsOf(Side side) const {
    constexpr std::size_t mostChips = 12;
    const Step* step = _document.currentStep();
    if (!step)
        return {};
    const Overlay view(_document.model(), step->patch, side);
    std::set<NodeId> members = step->footprint.relied;
    for (const Change<Node>& change : step->patch.nodes)
        if (!step->footprint.bystanders.contains(change.id))
            members.insert(change.id);
    std::erase_if(members, [&](NodeId id) { return !view.find(id) || view[id].graph != step->graph; });
    std::vector<NodeId> order(members.begin(), members.end());
    std::ranges::stable_sort(order, {}, [&](NodeId id) { return view[id].order; });
    std::vector<Chip> chips;
    for (const Node* previous = nullptr; const NodeId id : std::span(order).first(std::min(order.size(), mostChips))) {
        const Node& node = view[id];
        const Activation fused = fusedActivationOf(node);
        const bool reads =
            previous && std::ranges::find_first_of(node.operands, previous->results) != node.operands.end();
        chips.push_back({qt(titleOf(node)) +
                             (fused == Activation::None ? "" : " + " + capitalizeText(qt(toString(fused)).toLower())),
                         info(node.op).family, reads});
        previous = &node;
    }
    if (chips.empty() || order.size() > mostChips)
        chips.push_back({chips.empty() ? "no operator" : QString("and %1 more").arg(order.size() - mostChips)});
    return chips;
}

QString RuleSketch::textOf(Side side) const {
    QString text;
    for (const Chip& chip : chipsOf(side))
        text += (text.isEmpty() ? "" : chip.readsPrevious ? " → " : ", ") + chip.title;
    return text;
}

void RuleSketch::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    paintRow(painter, Side::Before);
    paintRow(painter, Side::After);
}

void RuleSketch::paintRow(QPainter& painter, Side side) const {
    constexpr int chipHeight = 22;
    constexpr int gap = 22;
    QRect frame(0, side == Side::Before ? 4 : 34, 52 - gap, chipHeight);
    painter.setFont(interfaceFont(12));
    painter.setPen(theme().muted);
    painter.drawText(frame.adjusted(0, 0, gap, 0), Qt::AlignVCenter, side == Side::Before ? "Before" : "After");
    for (const Chip& chip : chipsOf(side)) {
        painter.setFont(interfaceFont(12, chip.family ? QFont::DemiBold : QFont::Normal));
        frame = {frame.right() + gap, frame.top(), painter.fontMetrics().horizontalAdvance(chip.title) + 16,
                 chipHeight};
        const bool fits = frame.right() < width() - gap;
        painter.setPen(theme().muted);
        painter.drawText(QRect(frame.left() - gap, frame.top(), gap, chipHeight), Qt::AlignCenter,
                         !fits                ? "…"
                         : chip.readsPrevious ? "→"
                                              : "");
        if (!fits)
            break;
        if (chip.family) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme().family(*chip.family));
            painter.drawRoundedRect(frame, 5, 5);
            painter.setPen(Qt::white);
        }
        painter.drawText(frame, chip.family ? Qt::AlignCenter : Qt::AlignVCenter, chip.title);
    }
}

} // namespace gs::views
