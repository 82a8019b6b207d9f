#include "views/drawing/layout/diagram.h"

#include "views/drawing/words.h"

#include <algorithm>

namespace gs::views {

BoxId Diagram::boxOfPort(ValueId port) const {
    const auto found = port ? std::ranges::find(boxes, port, &Box::port) : boxes.end();
    return found == boxes.end() ? BoxId() : BoxId(found - boxes.begin());
}

const Shade* Diagram::shadeOf(BoxId id, std::optional<Side> side) const {
    const bool isBefore = side == Side::Before || !boxes[id].after;
    const Indexed<BoxId, Shade>& shades = isBefore ? shadesBefore : shadesAfter;
    return shades.empty() ? nullptr : &shades[id];
}

QRectF Diagram::frameOf(const Box& box, std::optional<Side> side) const {
    return {box.frame.topLeft(), QSizeF(box.frame.width(), cards[box.cardOn(side)].size.height())};
}

BlockId Diagram::blockAround(BoxId id) const {
    if (!id)
        return {};
    return boxes[id].block ? outline.blocks[boxes[id].block].parent : outline.blockOf.valueAt(boxes[id].node);
}

QString Diagram::describe(BoxId id, std::optional<Side> side) const {
    const Box& box = boxes[id];
    const Card& card = cards[box.cardOn(side)];
    if (box.block) {
        const Block& block = outline.blocks[box.block];
        return qtName(block.origin || block.isAside ? block.label : block.key.scope) + '\n' + card.rows[0].label;
    }
    const Shared<Value>& namesake = box.namesakeOn(side);
    if (box.port)
        return (incoming[id].empty() ? "Input " : "Output ") + qt(toString(namesake->type)) + '\n' +
               qtName(namesake->name);
    return namesake ? card.title + '\n' + qtName(namesake->name) : card.title;
}

} // namespace gs::views
