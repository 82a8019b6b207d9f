#include "views/drawing/layout/ranking.h"

#include "views/drawing/layout/cutting.h"

#include <algorithm>

namespace gs::views {
namespace {

/// A graph with a wider row is taken in pieces, which stand one below the other.
constexpr std::size_t widestRow = 32;
constexpr std::size_t widestRowOfPiece = 16;
constexpr std::size_t largestPiece = 100;
constexpr std::size_t smallestPiece = 20;
constexpr Row longestLift = 12;

class Ranker {
public:
    explicit Ranker(const Diagram& diagram)
        : _diagram(diagram), _positions(diagram.boxes.size()), _isLifted(diagram.boxes.size()) {
        _result.rows.resize(diagram.boxes.size());
        _result.depths.resize(diagram.boxes.size());
    }

    Ranking run() {
        measureDepths();
        orderDepthFirst();
        const Extent whole = rankWithin({0, _result.order.size()});
        if (whole.widest > widestRow)
            stackPieces();
        return std::move(_result);
    }

private:
    struct Extent {
        Row height = 0;
        std::size_t widest = 0;
    };

    Row& row(BoxId box) { return _result.rows[box]; }
    BoxId sourceOf(LinkId link) const { return _diagram.links[link].from; }
    BoxId targetOf(LinkId link) const { return _diagram.links[link].to; }

    /// Boxes are taken in topological order. When only cycles are left, the earliest waiting box in the file is next.
    void measureDepths() {
        Indexed<BoxId, std::size_t> waiting;
        std::vector<BoxId> ready;
        for (const BoxId box : _diagram.boxes.ids()) {
            waiting.add(_diagram.incoming[box].size());
            if (waiting[box] == 0)
                ready.push_back(box);
        }
        std::size_t stuck = 0;
        for (std::size_t next = 0; next < waiting.size(); ++next) {
            if (next == ready.size()) {
                while (waiting[BoxId(stuck)] == 0)
                    ++stuck;
                waiting[BoxId(stuck)] = 0;
                ready.emplace_back(stuck);
            }
            for (const LinkId link : _diagram.outgoing[ready[next]]) {
                const BoxId target = targetOf(link);
                if (waiting[target] == 0)
                    continue;
                _result.depths[target] = std::max(_result.depths[target], _result.depths[ready[next]] + 1);
                --waiting[target];
                if (waiting[target] == 0)
                    ready.push_back(target);
            }
        }
    }

    bool leadsDeeper(LinkId link) const { return _result.depths[sourceOf(link)] < _result.depths[targetOf(link)]; }

    /// The deepest operand first, so that a side chain comes just before the box that needs it.
    void orderDepthFirst() {
        std::vector<std::pair<BoxId, bool>> stack;
        for (const BoxId box : _diagram.boxes.ids())
            if (std::ranges::none_of(_diagram.outgoing[box], [&](LinkId link) { return leadsDeeper(link); }))
                stack.emplace_back(box, false);
        std::ranges::reverse(stack);
        Indexed<BoxId, bool> isSeen(_diagram.boxes.size());
        std::vector<LinkId> operands;
        while (!stack.empty()) {
            const auto [box, isFinished] = stack.back();
            stack.pop_back();
            if (isFinished) {
                _positions[box] = _result.order.size();
                _result.order.push_back(box);
            }
            if (isSeen[box])
                continue;
            isSeen[box] = true;
            stack.emplace_back(box, true);
            operands.assign(_diagram.incoming[box].begin(), _diagram.incoming[box].end());
            std::ranges::sort(operands, [&](LinkId a, LinkId b) {
                return std::pair(_result.depths[sourceOf(a)], b) < std::pair(_result.depths[sourceOf(b)], a);
            });
            for (const LinkId link : operands)
                if (leadsDeeper(link) && !isSeen[sourceOf(link)])
                    stack.emplace_back(sourceOf(link), false);
        }
    }

    std::span<const BoxId> boxesOf(const Piece& piece) const {
        return std::span(_result.order).subspan(piece.first, piece.end - piece.first);
    }

    /// Boxes get their rows by the longest path. Then each sinks to just above its first reader, where it is needed.
    Extent rankWithin(const Piece& piece) {
        const std::span<const BoxId> boxes = boxesOf(piece);
        Extent extent;
        for (const BoxId box : boxes) {
            row(box) = 0;
            for (const LinkId link : _diagram.incoming[box])
                if (leadsDeeper(link) && _positions[sourceOf(link)] >= piece.first)
                    row(box) = std::max(row(box), row(sourceOf(link)) + 1);
            extent.height = std::max(extent.height, row(box) + 1);
        }
        for (auto box = boxes.rbegin(); box != boxes.rend(); ++box)
            sink(*box, piece, extent.height);
        std::vector<std::size_t> widths(static_cast<std::size_t>(extent.height));
        for (const BoxId box : boxes) {
            liftToTwin(box, piece);
            std::size_t& width = widths[static_cast<std::size_t>(row(box))];
            ++width;
            extent.widest = std::max(extent.widest, width);
        }
        return extent;
    }

    void sink(BoxId box, const Piece& piece, Row height) {
        // What a step removes stays up, level with the start of what replaces it.
        if (_diagram.boxes[box].mark == Mark::Removed && !_diagram.incoming[box].empty())
            return;
        Row firstReader = height;
        bool feedsOnlyHubs = true;
        for (const LinkId link : _diagram.outgoing[box]) {
            if (!leadsDeeper(link))
                continue;
            feedsOnlyHubs &= gathers(_diagram, targetOf(link));
            if (_positions[targetOf(link)] < piece.end)
                firstReader = std::min(firstReader, row(targetOf(link)));
        }
        if (!feedsOnlyHubs)
            row(box) = firstReader - 1;
    }

    /// Operators of one kind that read one tensor stand side by side, each with its chain, as attention's Q, K and V
    /// do.
    void liftToTwin(BoxId box, const Piece& piece) {
        _isLifted[box] = false;
        const std::span<const LinkId> operands = _diagram.incoming[box];
        if (operands.size() != 1 || !leadsDeeper(operands[0]) || _positions[sourceOf(operands[0])] < piece.first)
            return;
        const BoxId source = sourceOf(operands[0]);
        const Row wanted = row(source) + 1;
        if (row(box) == wanted || row(box) > wanted + longestLift || scatters(_diagram, source))
            return;
        const auto titleOf = [&](BoxId id) -> const QString& {
            return _diagram.cards[_diagram.boxes[id].cardOn({})].title;
        };
        const auto isTwin = [&](LinkId link) {
            const BoxId other = targetOf(link);
            return _positions[other] < piece.end && row(other) == wanted && titleOf(other) == titleOf(box);
        };
        _isLifted[box] = (_isLifted[source] && _diagram.outgoing[source].size() == 1) ||
                         std::ranges::any_of(_diagram.outgoing[source], isTwin);
        if (_isLifted[box])
            row(box) = wanted;
    }

    /// Links at hubs and far-reaching ones do not count, since they will run in lanes wherever the cut is.
    std::vector<Cuttable> seamsOfOrder() const {
        std::vector<Cuttable> items(_result.order.size() + 1);
        for (std::size_t position = 0; position < _result.order.size(); ++position) {
            const BoxId box = _result.order[position];
            std::size_t lastReader = position;
            for (const LinkId link : _diagram.outgoing[box])
                if (const std::size_t reader = _positions[targetOf(link)];
                    reader <= position + largestPiece && !gathers(_diagram, targetOf(link)) && !scatters(_diagram, box))
                    lastReader = std::max(lastReader, reader);
            for (std::size_t crossed = position + 1; crossed <= lastReader; ++crossed)
                ++items[crossed].seam.crossings;
            items[position].seam.addNeighbour(_diagram, box, false);
            items[position + 1].seam.addNeighbour(_diagram, box, true);
        }
        items.pop_back();
        return items;
    }

    void stackPieces() {
        const auto isTooLarge = [&](const Piece& piece) {
            return piece.weight > largestPiece || rankWithin(piece).widest > widestRowOfPiece;
        };
        Row top = 0;
        for (const Piece& piece : cut(seamsOfOrder(), smallestPiece, isTooLarge)) {
            const Row height = rankWithin(piece).height;
            for (const BoxId box : boxesOf(piece))
                row(box) += top;
            top += height;
        }
    }

    const Diagram& _diagram;
    /// These are the boxes' positions in the depth-first order.
    Indexed<BoxId, std::size_t> _positions;
    Indexed<BoxId, bool> _isLifted;
    Ranking _result;
};

} // namespace

Ranking rank(const Diagram& diagram) {
    return Ranker(diagram).run();
}

} // namespace gs::views
