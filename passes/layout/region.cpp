#include "passes/layout/region.h"

#include "passes/common/weights.h"
#include "passes/layout/absorbers.h"
#include "passes/layout/moves.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// A region may have this many members, and some more for each reader of its start.
constexpr std::size_t usualMembers = 96;
constexpr std::size_t membersPerReader = 4;

/// A new Transpose must be one that runtimes have.
bool canBeTransposed(const TensorType& type, std::size_t highestRank) {
    using enum ElementType;
    constexpr std::array elements{Float32, Int8, UInt8, Int16, Int32, Int64, Bool};
    return std::ranges::count(elements, type.element) > 0 && type.shape->size() <= highestRank;
}

} // namespace

Region::Region(const Model& model, ValueId start, const Permutation& order, Reach reach)
    : _model(model), _reach(reach), _mostMembers(usualMembers + membersPerReader * model.uses(start).size()) {
    addLink(start, order);
    for (std::size_t link = 0; link < _links.size(); ++link)
        visitNeighbours(link);
    if (_members.empty())
        return;
    constexpr int forbidding = 1000;
    for (std::size_t link = 0; link < _links.size(); ++link) {
        Net& net = _nets[link];
        tieProducer(_links[link], net);
        tieReaders(_links[link], net);
        const std::size_t highestRank = std::max(highestTransposeRank, order.size());
        if (!net.hasChosenEnd && !canBeTransposed(model[_links[link].value].type, highestRank))
            net.weight = forbidding;
    }
}

void Region::addLink(ValueId value, const Permutation& order) {
    if (!_linkOf.try_emplace(value, _links.size()).second)
        return;
    _links.push_back({value, order});
    _nets.emplace_back();
}

void Region::visitNeighbours(std::size_t link) {
    const ValueId value = _links[link].value;
    const Permutation order = _links[link].order;
    if (const NodeId producer = _model.producer(value))
        visit(producer, GivenSide::Result, value, order);
    if (isHub(value))
        return;
    for (const NodeId reader : readersOf(_model, value))
        visit(reader, GivenSide::Data, value, order);
}

/// A hub has too many readers to look at. It stays as it is for them.
bool Region::isHub(ValueId value) const {
    return _model.uses(value).size() > _mostMembers;
}

void Region::visit(NodeId id, GivenSide side, ValueId from, const Permutation& order) {
    const Node& node = _model[id];
    if (!_visited.insert(id).second || transposeOf(_model, id))
        return;
    if (_reach == Reach::Elementwise && !info(node.op).has(Trait::Elementwise))
        return;
    // Of the many tensors on one side of a wide node, only the first leads into it. So it is not looked at for each.
    const std::vector<ValueId>& siblings = side == GivenSide::Data ? node.operands : node.results;
    if (siblings.size() > usualMembers && siblings.front() != from) {
        _visited.erase(id);
        _isCutShort = true;
        return;
    }
    if (_members.size() == _mostMembers) {
        _isCutShort = true;
        return;
    }
    Result<Member> member = turnNode(_model, id, side, order);
    if (member && !agreesWithLinks(*member))
        member = error("it would need one tensor in two different orders");
    if (!member) {
        _obstacles.push_back({id, member.error().message});
        return;
    }
    for (const auto& [value, itsOrder] : linkedTensorsOf(*member)) {
        addLink(value, itsOrder);
        _nets[_linkOf.at(value)].items.push_back(_members.size());
    }
    _memberOf[id] = _members.size();
    _members.push_back(std::move(*member));
}

std::vector<std::pair<ValueId, Permutation>> Region::linkedTensorsOf(const Member& member) const {
    const Node& node = _model[member.node];
    std::vector<std::pair<ValueId, Permutation>> tensors;
    const auto add = [&](ValueId value, const Permutation& order) {
        if (needsTranspose(paddedToRank(*_model[value].type.shape, order.size()), order))
            tensors.emplace_back(value, order);
    };
    for (const Slot slot : member.dataSlots)
        if (const ValueId operand = node.operands[slot]; !areMovableWeights(_model, operand))
            add(operand, member.reordering.dataOrder);
    for (const ValueId result : node.results)
        add(result, member.reordering.resultOrder);
    return tensors;
}

/// Any tensor that the region has reached must be data of the member, and in the same order.
bool Region::agreesWithLinks(const Member& member) const {
    const Node& node = _model[member.node];
    const auto agrees = [&](ValueId value, const Permutation& order) {
        const auto link = _linkOf.find(value);
        if (link == _linkOf.end())
            return true;
        const Permutation& known = _links[link->second].order;
        return known.size() == order.size() && isSameDataOrder(*_model[value].type.shape, known, order);
    };
    for (const Slot slot : IdRange<Slot>{node.operands.size()}) {
        const bool isData = std::ranges::binary_search(member.dataSlots, slot, std::less<std::size_t>());
        if (!agrees(node.operands[slot], isData ? member.reordering.dataOrder : Permutation()))
            return false;
    }
    return std::ranges::all_of(node.results,
                               [&](ValueId result) { return agrees(result, member.reordering.resultOrder); });
}

/// A Transpose in any other order can give the tensor either way round, and so ties it to neither side.
void Region::tieProducer(Link& link, Net& net) const {
    const NodeId producer = _model.producer(link.value);
    if (const std::optional<Move> transpose = transposeOf(_model, producer)) {
        link.comesTurned = isSameDataOrder(*_model[link.value].type.shape, inverseOf(*transpose->order), link.order);
        net.hasChosenEnd = link.comesTurned;
    } else if (!_memberOf.contains(producer)) {
        net.hasOtherEnd = true;
    }
}

void Region::tieReaders(Link& link, Net& net) const {
    if (isHub(link.value) || _model.isPinned(link.value))
        net.hasOtherEnd = true;
    if (isHub(link.value))
        return;
    link.hasOnlyAbsorbers = !net.hasOtherEnd;
    for (const NodeId reader : readersOf(_model, link.value)) {
        if (const std::optional<Move> transpose = transposeOf(_model, reader)) {
            net.hasChosenEnd |= isSameDataOrder(*_model[link.value].type.shape, *transpose->order, link.order);
        } else if (!_memberOf.contains(reader) || !std::ranges::binary_search(net.items, _memberOf.at(reader))) {
            net.hasOtherEnd = true;
            link.hasOnlyAbsorbers = link.hasOnlyAbsorbers && absorbsTranspose(_model, reader, link.value, link.order);
        }
    }
    link.hasOnlyAbsorbers &= net.hasOtherEnd;
}

/// What is chosen elsewhere in the region is the matter of another Transpose.
Choice Region::connectedToStart(const Choice& chosen) const {
    Choice connected(chosen.size());
    std::set<std::size_t> seenLinks{0};
    for (std::vector<std::size_t> pending = _nets[0].items; !pending.empty();) {
        const std::size_t member = pending.back();
        pending.pop_back();
        if (!chosen[member] || connected[member])
            continue;
        connected[member] = true;
        for (const auto& [value, order] : linkedTensorsOf(_members[member]))
            if (const std::size_t link = _linkOf.at(value); seenLinks.insert(link).second)
                std::ranges::copy(_nets[link].items, std::back_inserter(pending));
    }
    return connected;
}

Choice Region::bestChoice() const {
    return _members.empty() ? Choice() : connectedToStart(cheapestChoice(_nets, _members.size()));
}

Choice Region::hopefulChoice() const {
    if (std::ranges::none_of(_links, &Link::hasOnlyAbsorbers))
        return Choice(_members.size());
    std::vector<Net> nets = _nets;
    for (std::size_t link = 0; link < nets.size(); ++link)
        nets[link].hasOtherEnd &= !_links[link].hasOnlyAbsorbers;
    return connectedToStart(cheapestChoice(nets, _members.size()));
}

bool Region::isFedTurned(std::size_t member, const Choice& chosen) const {
    const NodeId node = _members[member].node;
    bool isFed = false;
    for (const auto& [value, order] : linkedTensorsOf(_members[member])) {
        const NodeId producer = _model.producer(value);
        if (producer == node)
            continue;
        const auto source = _memberOf.find(producer);
        isFed = source != _memberOf.end() ? chosen[source->second] : _links[_linkOf.at(value)].comesTurned;
        if (!isFed)
            return false;
    }
    return isFed;
}

bool Region::touchesStart(const Choice& chosen) const {
    return std::ranges::any_of(_nets[0].items, [&](std::size_t member) { return chosen[member]; });
}

} // namespace gs::passes
