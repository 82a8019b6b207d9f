#include "views/drawing/layout/scopes.h"

#include "views/drawing/layout/metrics.h"
#include "views/drawing/words.h"

#include <algorithm>

namespace gs::views {
namespace {

constexpr int fenceAroundBox = 9;
constexpr int fenceAroundFence = 6;
constexpr int fenceClearance = 2;
/// A fence goes on across this many rows that have none of its boxes.
constexpr Row longestEmptyStretch = 3;
constexpr int farAway = 1 << 28;

/// An Occupant is a box or a fence, in one of its rows.
struct Occupant {
    /// For a box, this is the innermost block around it.
    BlockId block;
    Breadth breadth;
    /// This is the position of a fence among all, and is empty for a box.
    std::optional<std::size_t> fence;
    /// The leftmost link enters a box here. Without any, this is its right edge.
    int entry = 0;
};

/// A Stretch is a run of rows, with what one block has in them.
struct Stretch {
    Fence fence;
    std::size_t boxes = 0;
    /// No stranger comes nearer than this.
    Breadth free{-farAway, farAway};
    int firstEntry = farAway;
    std::set<std::size_t> innerFences;

    bool isClear() const {
        return fence.breadth.left - fenceClearance >= free.left && fence.breadth.right + fenceClearance <= free.right;
    }
};

class Fencer {
public:
    Fencer(const Diagram& diagram, const Layering& layering, const Placement& placement)
        : _outline(diagram.outline), _rows(static_cast<std::size_t>(layering.rowCount)),
          _rowsOf(_outline.blocks.size()) {
        for (const BoxId id : diagram.boxes.ids()) {
            const BlockId innermost = diagram.blockAround(id);
            const int centre = placement.centres[layering.vertexOf[id]];
            const int half = static_cast<int>(diagram.boxes[id].frame.width()) / 2;
            const std::size_t links = diagram.incoming[id].size();
            const int entry = links == 0 ? centre + half : centre - (links > 1 ? 22 : 0);
            occupantsOf(layering.rowOf(id)).push_back({innermost, {centre - half, centre + half}, {}, entry});
            for (BlockId block = innermost; block; block = _outline.blocks[block].parent)
                _rowsOf[block].push_back(layering.rowOf(id));
        }
    }

    std::vector<Fence> run() {
        for (std::size_t index = _outline.blocks.size(); index > 0; --index)
            fenceBlock(BlockId(index - 1));
        return std::move(_fences);
    }

private:
    std::vector<Occupant>& occupantsOf(Row row) { return _rows[static_cast<std::size_t>(row)]; }

    void addMembers(Stretch& stretch, Row row) {
        for (const Occupant& occupant : occupantsOf(row)) {
            if (!_outline.contains(stretch.fence.block, occupant.block))
                continue;
            const int margin = occupant.fence ? fenceAroundFence : fenceAroundBox;
            stretch.fence.breadth.include({occupant.breadth.left - margin, occupant.breadth.right + margin});
            if (occupant.fence)
                stretch.innerFences.insert(*occupant.fence);
            else
                ++stretch.boxes;
            if (!occupant.fence && row == stretch.fence.first)
                stretch.firstEntry = std::min(stretch.firstEntry, occupant.entry);
        }
    }

    void addStrangers(Stretch& stretch, Row row) {
        const Breadth& own = stretch.fence.breadth;
        for (const Occupant& occupant : occupantsOf(row)) {
            if (_outline.contains(stretch.fence.block, occupant.block))
                continue;
            if (occupant.breadth.left + occupant.breadth.right < own.left + own.right)
                stretch.free.left = std::max(stretch.free.left, occupant.breadth.right);
            else
                stretch.free.right = std::min(stretch.free.right, occupant.breadth.left);
        }
    }

    Stretch beginAt(BlockId block, Row row) {
        Stretch stretch{{block, row, row}};
        addMembers(stretch, row);
        addStrangers(stretch, row);
        return stretch;
    }

    /// The stretch stays as it was if a stranger would come inside.
    bool extend(Stretch& stretch, Row row) {
        if (row > stretch.fence.last + 1 + longestEmptyStretch)
            return false;
        Stretch longer{stretch.fence, stretch.boxes, stretch.free, stretch.firstEntry};
        longer.fence.last = row;
        addMembers(longer, row);
        for (Row passed = stretch.fence.last + 1; passed <= row; ++passed)
            addStrangers(longer, passed);
        if (!longer.isClear())
            return false;
        stretch.innerFences.merge(longer.innerFences);
        longer.innerFences = std::move(stretch.innerFences);
        stretch = std::move(longer);
        return true;
    }

    void fenceBlock(BlockId block) {
        std::vector<Row>& rows = _rowsOf[block];
        std::ranges::sort(rows);
        rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
        for (auto row = rows.begin(); row != rows.end();) {
            Stretch stretch = beginAt(block, *row);
            for (++row; row != rows.end(); ++row) {
                const bool isExtended = extend(stretch, *row);
                if (!isExtended)
                    break;
            }
            if (stretch.boxes > 1 && stretch.isClear())
                raise(stretch);
        }
    }

    /// The label stands to the left of the first link that enters, and the fence grows to make room for it.
    void addLabel(Fence& fence, const Stretch& stretch) const {
        constexpr int aroundLabel = 32;
        constexpr int leftForStrangers = 22;
        const QString label =
            metrics::elideText(qtName(_outline.blocks[fence.block].label, 60), metrics::Type::Label, 150);
        const int wanted =
            stretch.firstEntry - aroundLabel - static_cast<int>(metrics::widthOf(label, metrics::Type::Label)) - 1;
        fence.breadth.left = std::min(fence.breadth.left, std::max(wanted, stretch.free.left + leftForStrangers));
        fence.label =
            metrics::elideText(label, metrics::Type::Label, stretch.firstEntry - aroundLabel - fence.breadth.left);
    }

    void raise(const Stretch& stretch) {
        Fence fence = stretch.fence;
        for (const std::size_t index : stretch.innerFences) {
            const Fence& inner = _fences[index];
            if (inner.first < fence.first || inner.last > fence.last)
                return;
            if (inner.first == fence.first)
                fence.depthAtTop = std::max(fence.depthAtTop, inner.depthAtTop + 1);
            if (inner.last == fence.last)
                fence.depthAtBottom = std::max(fence.depthAtBottom, inner.depthAtBottom + 1);
        }
        addLabel(fence, stretch);
        for (Row row = fence.first; row <= fence.last; ++row)
            occupantsOf(row).push_back({fence.block, fence.breadth, _fences.size()});
        _fences.push_back(std::move(fence));
    }

    const Outline& _outline;
    std::vector<std::vector<Occupant>> _rows;
    Indexed<BlockId, std::vector<Row>> _rowsOf;
    std::vector<Fence> _fences;
};

} // namespace

std::vector<Fence> placeFences(const Diagram& diagram, const Layering& layering, Placement& placement) {
    if (diagram.isExcerpt || diagram.outline.blocks.empty())
        return {};
    std::vector<Fence> fences = Fencer(diagram, layering, placement).run();
    for (const Fence& fence : fences)
        for (Row row = fence.first; row <= fence.last; ++row)
            placement.breadths[static_cast<std::size_t>(row)].include(fence.breadth);
    return fences;
}

} // namespace gs::views
