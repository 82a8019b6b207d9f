#include "views/drawing/layout/placement.h"

#include "views/drawing/layout/cutting.h"

#include <algorithm>

namespace gs::views {
namespace {

constexpr int roomAroundBox = 24;
constexpr int waypointWidth = 16;
constexpr int strandGap = 32;
constexpr int trunkWeight = 128;
constexpr int chainWeight = 8;
/// In a band's size, a waypoint counts as one.
constexpr std::size_t boxWeight = 4;
constexpr std::size_t largestBand = 80 * boxWeight;
constexpr std::size_t smallestBand = 16 * boxWeight;

/// One row of one strand.
using TierId = Id<struct Tier>;

class PlacementBuilder {
public:
    PlacementBuilder(const Diagram& diagram, const Layering& layering, Placer& placer)
        : _diagram(diagram), _layering(layering), _placer(placer), _memberOf(layering.vertices.size()) {
        std::size_t tiers = 0;
        for (const Strand& strand : layering.strands) {
            _firstTiers.add(tiers);
            tiers += heightOf(strand);
        }
        _tiers = {tiers, [&](auto add) {
                      for (const VertexId id : layering.vertices.ids())
                          add(tierOf(vertex(id).strand, vertex(id).row), id);
                  }};
        _result.centres.resize(layering.vertices.size());
        _result.breadths.resize(static_cast<std::size_t>(layering.rowCount));
    }

    Placement run(const std::stop_token& stop) {
        std::vector<StrandId> strands;
        for (const StrandId id : _layering.strands.ids())
            strands.push_back(id);
        std::ranges::stable_sort(strands, {}, [&](StrandId id) { return !isLarge(id); });
        for (const StrandId id : strands) {
            _trunkX.reset();
            const Row top = _layering.strands[id].top;
            for (const Piece& band : bandsOf(id)) {
                if (stop.stop_requested())
                    return std::move(_result);
                placeBand(id, top + static_cast<Row>(band.first), top + static_cast<Row>(band.end));
            }
            setBesideOthers(id);
        }
        return std::move(_result);
    }

private:
    static std::size_t heightOf(const Strand& strand) {
        return static_cast<std::size_t>(strand.bottom - strand.top) + 1;
    }
    bool isLarge(StrandId id) const { return _layering.strands[id].boxes * 8 > _diagram.boxes.size(); }
    const Vertex& vertex(VertexId id) const { return _layering.vertices[id]; }
    int& x(VertexId id) { return _result.centres[id]; }

    TierId tierOf(StrandId strand, Row row) const {
        return TierId(_firstTiers[strand] + static_cast<std::size_t>(row - _layering.strands[strand].top));
    }
    std::span<VertexId> tier(StrandId strand, Row row) {
        const bool isInside = row >= _layering.strands[strand].top && row <= _layering.strands[strand].bottom;
        return isInside ? _tiers[tierOf(strand, row)] : std::span<VertexId>();
    }

    int widthOf(VertexId id) const {
        return vertex(id).box ? static_cast<int>(_diagram.boxes[vertex(id).box].frame.width()) + roomAroundBox
                              : waypointWidth;
    }
    int leastDistance(VertexId left, VertexId right) const { return (widthOf(left) + widthOf(right)) / 2; }

    std::vector<Piece> bandsOf(StrandId strand) {
        std::vector<Cuttable> rows(heightOf(_layering.strands[strand]) + 1, {.weight = 0});
        for (std::size_t index = 0; index + 1 < rows.size(); ++index) {
            for (const VertexId id : tier(strand, _layering.strands[strand].top + static_cast<Row>(index))) {
                rows[index].weight += vertex(id).box ? boxWeight : 1;
                rows[index + 1].seam.crossings += _layering.lowers[id].empty() ? 0 : 1;
                if (vertex(id).box) {
                    rows[index].seam.addNeighbour(_diagram, vertex(id).box, false);
                    rows[index + 1].seam.addNeighbour(_diagram, vertex(id).box, true);
                }
            }
        }
        rows.pop_back();
        return cut(rows, smallestBand, [](const Piece& piece) { return piece.weight > largestBand; });
    }

    int weightOf(VertexId upper, VertexId lower) const {
        if (vertex(upper).isOnTrunk && vertex(lower).isOnTrunk)
            return trunkWeight;
        const bool isChain = _layering.lowers[upper].size() == 1 && _layering.uppers[lower].size() == 1;
        return (!vertex(upper).box && !vertex(lower).box) || (isChain && vertex(upper).box && vertex(lower).box)
                   ? chainWeight
                   : 1;
    }

    /// The band includes ghosts of its neighbours in the rows above and below. Those above are pinned at their true
    /// distances, so that edges run through the seam as they would through one picture.
    Band bandOf(StrandId strand, Row first, Row end) {
        Band band;
        VertexId pinned;
        for (Row row = first - 1; row <= end; ++row) {
            for (const VertexId id : tier(strand, row)) {
                if ((row < first && _layering.lowers[id].empty()) || (row == end && _layering.uppers[id].empty()))
                    continue;
                _memberOf[id] =
                    band.members.add({row - first + 1, widthOf(id), row < first && pinned ? x(id) - x(pinned) : 0});
                pinned = id;
                if (row < first)
                    continue;
                for (const VertexId upper : _layering.uppers[id])
                    band.edges.push_back({_memberOf[upper], _memberOf[id], weightOf(upper, id)});
            }
        }
        return band;
    }

    BandPlacement ask(const Band& band) {
        if (_result.trouble || band.edges.empty())
            return BandPlacement(band.members.size());
        Result<BandPlacement> answer = _placer.place(band);
        if (!answer)
            _result.trouble = answer.error();
        return std::move(answer).value_or(BandPlacement(band.members.size()));
    }

    void placeBand(StrandId strand, Row first, Row end) {
        const BandPlacement found = ask(bandOf(strand, first, end));
        std::vector<int> offsets;
        for (const VertexId ghost : tier(strand, first - 1))
            if (!_layering.lowers[ghost].empty())
                offsets.push_back(x(ghost) - found[_memberOf[ghost]]);
        std::ranges::sort(offsets);
        int offset = offsets.empty() ? 0 : offsets[offsets.size() / 2];
        for (Row row = first; row < end; ++row) {
            const std::span<VertexId> vertices = tier(strand, row);
            for (const VertexId id : vertices)
                x(id) = found[_memberOf[id]];
            spreadOut(vertices);
            if (const auto trunk = std::ranges::find_if(vertices, [&](VertexId id) { return vertex(id).isOnTrunk; });
                trunk != vertices.end()) {
                _trunkX = _trunkX.value_or(x(*trunk) + offset);
                offset = *_trunkX - x(*trunk);
            }
            for (const VertexId id : vertices)
                x(id) += offset;
            straighten(vertices);
        }
    }

    /// Whatever Graphviz says, no two vertices of a row overlap afterwards. It leaves them in order from the left.
    void spreadOut(std::span<VertexId> row) {
        std::ranges::sort(row, {}, [&](VertexId id) { return std::pair(x(id), id); });
        for (std::size_t index = 1; index < row.size(); ++index)
            x(row[index]) = std::max(x(row[index]), x(row[index - 1]) + leastDistance(row[index - 1], row[index]) - 2);
    }

    /// Takes out the small jogs that Graphviz leaves where they cost it nothing.
    void straighten(std::span<const VertexId> row) {
        constexpr int smallJog = 8;
        for (std::size_t index = 0; index < row.size(); ++index) {
            const VertexId id = row[index];
            if (vertex(id).isOnTrunk)
                continue;
            for (const VertexId upper : _layering.uppers[id]) {
                const bool fits =
                    (index == 0 || x(upper) - x(row[index - 1]) >= leastDistance(row[index - 1], id) - smallJog) &&
                    (index + 1 == row.size() ||
                     x(row[index + 1]) - x(upper) >= leastDistance(id, row[index + 1]) - smallJog);
                if (fits && std::abs(x(upper) - x(id)) <= smallJog)
                    x(id) = x(upper);
            }
        }
    }

    /// The strand's trunk goes to 0 if its rows are free, and otherwise as near to 0 as the earlier strands allow.
    void setBesideOthers(StrandId id) {
        const Strand& strand = _layering.strands[id];
        const auto breadthOf = [&](Row row) {
            const std::span<const VertexId> vertices = tier(id, row);
            return Breadth{x(vertices.front()) - widthOf(vertices.front()) / 2,
                           x(vertices.back()) + widthOf(vertices.back()) / 2};
        };
        const int wanted = -*_trunkX;
        int leftwards = wanted;
        int rightwards = wanted;
        for (Row row = strand.top; row <= strand.bottom; ++row) {
            if (const Breadth& taken = _result.breadths[static_cast<std::size_t>(row)]; !taken.isEmpty()) {
                leftwards = std::min(leftwards, taken.left - strandGap - breadthOf(row).right);
                rightwards = std::max(rightwards, taken.right + strandGap - breadthOf(row).left);
            }
        }
        // Large strands keep their sides from step to step, whatever their widths.
        const int offset = isLarge(id) || rightwards - wanted <= wanted - leftwards ? rightwards : leftwards;
        for (Row row = strand.top; row <= strand.bottom; ++row) {
            for (const VertexId placed : tier(id, row))
                x(placed) += offset;
            _result.breadths[static_cast<std::size_t>(row)].include(breadthOf(row));
        }
    }

    const Diagram& _diagram;
    const Layering& _layering;
    Placer& _placer;
    Indexed<StrandId, std::size_t> _firstTiers;
    Grouped<TierId, VertexId> _tiers;
    /// This maps a vertex to its member in the current band.
    Indexed<VertexId, Band::MemberId> _memberOf;
    /// This is the x of the current strand's trunk, once the trunk has begun.
    std::optional<int> _trunkX;
    Placement _result;
};

} // namespace

Placement place(const Diagram& diagram, const Layering& layering, Placer& placer, const std::stop_token& stop) {
    return PlacementBuilder(diagram, layering, placer).run(stop);
}

} // namespace gs::views
