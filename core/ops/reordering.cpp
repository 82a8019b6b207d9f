#include "core/ops/reordering.h"

#include "core/ops/axes.h"
#include "core/ops/infer/geometry.h"

#include <algorithm>

namespace gs {
namespace {

constexpr const char* tiedToOrder = "it needs its axes in the order that they have";

/// The axes of a narrow tensor are some of those of a wide one. `wideAxes` says which.
Permutation narrowed(const Permutation& wideOrder, const Ints& wideAxes) {
    Permutation order;
    for (const Dim axis : wideOrder)
        if (const auto found = std::ranges::find(wideAxes, axis); found != wideAxes.end())
            order.push_back(found - wideAxes.begin());
    return order;
}

/// An axis that the narrow tensor lacks stays behind its neighbour, with which a Reshape may join it later.
Permutation widened(const Permutation& narrowOrder, const Ints& wideAxes, std::size_t wideRank) {
    Permutation order = permuted(wideAxes, narrowOrder);
    for (const Dim axis : identityOfRank(wideRank))
        if (std::ranges::count(order, axis) == 0)
            order.insert(axis == 0 ? order.begin() : std::ranges::find(order, axis - 1) + 1, axis);
    return order;
}

class Reorderer {
public:
    Reorderer(const Operation& op, std::size_t resultRank) : _op(op), _resultRank(resultRank) {}

    Result<Reordering> run(GivenSide side, const Permutation& order) {
        const AxisSpelling spelling = axisSpellingOf(_op.node());
        if (spelling == AxisSpelling::Fixed || !hasPlainForm(spelling))
            return error(tiedToOrder);
        const std::size_t dataRank = broadcastsOperands(_op.node()) ? _resultRank : _op.shape(_op.dataSlot()).size();
        if (order.size() != (side == GivenSide::Data ? dataRank : _resultRank))
            return error(tiedToOrder);
        deriveOrders(dataRank, side, order);

        const Permutation& dataOrder = _made.dataOrder;
        switch (spelling) {
        case AxisSpelling::Named: renameAxes(); break;
        case AxisSpelling::Masked: reorderMaskedBounds(); break;
        case AxisSpelling::Last:
            if (dataRank != _resultRank || dataOrder.back() != std::ssize(dataOrder) - 1)
                return error(tiedToOrder);
            break;
        case AxisSpelling::Image: GS_CHECK(reorderImage()); break;
        default: reorderRows(); break;
        }
        return std::move(_made);
    }

private:
    /// Some operators have forms that do more than their row in the table says.
    bool hasPlainForm(AxisSpelling spelling) const {
        if (spelling == AxisSpelling::Masked) {
            const SliceMasks masks = _op.dialect().sliceMasks(_op.node());
            return masks.newAxis.bits == 0 && !masks.hasRelativeEnds;
        }
        if (_op.actsAs(Op::Gather))
            return _op.shape(gather::indices).size() <= 1 && _op[attr::batchDims] == 0;
        // Runtimes reverse several axes only if they are neighbours.
        if (_op.actsAs(Op::ReverseV2))
            return _op.integers(reverse::axes).size() == 1;
        const std::size_t rank = _op.shape(_op.dataSlot()).size();
        const auto hasRankOfData = [&](Slot slot) { return _op.shape(slot).size() == rank; };
        return broadcastsOperands(_op.node()) || std::ranges::all_of(dataSlotsOf(_op.node()), hasRankOfData);
    }

    void deriveOrders(std::size_t dataRank, GivenSide side, const Permutation& order) {
        _made.dataOrder = order;
        _made.resultOrder = order;
        if (dataRank == _resultRank)
            return;
        const bool isDataWider = dataRank > _resultRank;
        Ints wideAxes;
        for (std::size_t axis = 0; axis < dataRank; ++axis)
            if (const auto resultAxis = resultAxisOf(_op, {_op.dataSlot(), axis, _resultRank}))
                wideAxes.push_back(static_cast<Dim>(isDataWider ? axis : *resultAxis));
        if (wideAxes.size() != std::min(dataRank, _resultRank))
            fail(tiedToOrder);
        const bool isWideGiven = isDataWider == (side == GivenSide::Data);
        Permutation& other = side == GivenSide::Data ? _made.resultOrder : _made.dataOrder;
        other = isWideGiven ? narrowed(order, wideAxes) : widened(order, wideAxes, std::max(dataRank, _resultRank));
    }

    /// A named axis counts in the tensor that has it, which is the one of the higher rank.
    void renameAxes() {
        const Permutation places = inverseOf(std::ranges::max(_made.dataOrder, _made.resultOrder, {}, &Ints::size));
        const std::optional<Slot> slot = info(_op.node().op).slotWith(Parameter::Role::Axes);
        Ints axes = slot ? _op.integers(*slot) : Ints{_op[attr::axis]};
        for (Dim& axis : axes)
            axis = places[axisIn(axis, places.size())];
        std::ranges::sort(axes);
        if (slot)
            _made.geometry[*slot] = axes;
        else
            _made.attributes.emplace_back(attr::axis, axes[0]);
    }

    void reorderRows() {
        const std::size_t rank = _made.dataOrder.size();
        for (const Slot slot : _op.slots()) {
            if (!info(_op.node().op).holdsGeometry(slot))
                continue;
            const Ints entries = _op.integers(slot);
            if (entries.size() % rank != 0)
                fail(tiedToOrder);
            const std::size_t width = entries.size() / rank;
            Ints& rows = _made.geometry[slot];
            for (const Dim axis : _made.dataOrder)
                std::ranges::copy(std::span(entries).subspan(axis * width, width), std::back_inserter(rows));
        }
    }

    /// The new bounds have an entry for each axis, and no ellipsis.
    void reorderMaskedBounds() {
        const SliceLayout layout = sliceLayoutOf(_op);
        const auto entryFor = [&](Dim axis) { return layout.axes[axis].entry; };
        for (const auto& [slot, ofWholeAxis] :
             {std::pair{stridedSlice::begin, 0}, {stridedSlice::end, 0}, {stridedSlice::strides, 1}}) {
            const Ints bounds = _op.integers(slot);
            for (const Dim axis : _made.dataOrder)
                _made.geometry[slot].push_back(entryFor(axis) ? bounds[*entryFor(axis)] : ofWholeAxis);
        }
        for (const auto& [key, ofWholeAxis] :
             {std::pair{attr::beginMask, true}, {attr::endMask, true}, {attr::shrinkAxisMask, false}}) {
            std::int64_t bits = 0;
            for (std::size_t place = 0; place < _made.dataOrder.size(); ++place) {
                const std::optional<std::size_t> entry = entryFor(_made.dataOrder[place]);
                if (entry ? SliceMask{_op[key]}.has(*entry) : ofWholeAxis)
                    bits |= std::int64_t{1} << place;
            }
            _made.attributes.emplace_back(key, bits);
        }
        _made.attributes.emplace_back(attr::ellipsisMask, 0);
    }

    /// A resize treats the batch like the channels, and the rows like the columns.
    Result<void> reorderImage() {
        const Permutation& order = _made.dataOrder;
        if (order.size() != 4 || std::minmax({order[1], order[2]}) != std::pair<Dim, Dim>{1, 2})
            return error(tiedToOrder);
        // On uint8, interpolation goes through floats, whose rounding depends on which axis comes first.
        if (_op.actsAs(Op::ResizeBilinear) && _op.element(resize::input) == ElementType::UInt8)
            return error(tiedToOrder);
        _made.geometry[resize::size] = permuted(_op.integers(resize::size, 2), {order[1] - 1, order[2] - 1});
        return {};
    }

    const Operation& _op;
    std::size_t _resultRank;
    Reordering _made;
};

} // namespace

std::vector<Slot> dataSlotsOf(const Node& node) {
    const OpInfo& row = info(node.op);
    if (!isVariadic(row.operands) && axisSpellingOf(node) != AxisSpelling::Unspoken)
        return {row.dataSlot()};
    std::vector<Slot> slots;
    for (const Slot slot : IdRange<Slot>{node.operands.size()})
        if (!row.holdsGeometry(slot))
            slots.push_back(slot);
    return slots;
}

Result<Reordering> reorderAxes(const Operation& op, std::size_t resultRank, GivenSide side, const Permutation& order) {
    const auto attempt = capture([&] { return Reorderer(op, resultRank).run(side, order); });
    if (!attempt && attempt.error().kind == ErrorKind::NotKnownYet)
        return error("its axes or bounds are known only when the model runs");
    return attempt ? *attempt : tl::unexpected(attempt.error());
}

} // namespace gs
