#pragma once

#include "core/rewrite/rule.h"
#include "passes/layout/member.h"
#include "passes/layout/minimum_cut.h"

namespace gs::passes {

/// A Region is what lies around a tensor and could be turned with it. A tensor that is needed both ways round takes a
/// Transpose, so the best members to turn are a minimum cut.
class Region {
public:
    enum class Reach : bool { Elementwise, Anything };

    /// A Link is a tensor of the region whose elements move when it is turned.
    struct Link {
        ValueId value;
        Permutation order;
        /// A Transpose gives the tensor, from one that is turned already.
        bool comesTurned = false;
        /// The tensor has readers that stay as they are, but each of them could take a Transpose in.
        bool hasOnlyAbsorbers = false;
    };

    /// An Obstacle is a node next to the region that cannot be turned.
    struct Obstacle {
        NodeId node;
        std::string reason;
    };

    /// The region grows from `start`, as that would be in the given order.
    Region(const Model& model, ValueId start, const Permutation& order, Reach reach);

    /// The members and the obstacles come nearest first.
    const std::vector<Member>& members() const { return _members; }
    const std::vector<Obstacle>& obstacles() const { return _obstacles; }
    const std::vector<Link>& links() const { return _links; }
    /// So that a rule does not cost what the model does, a region stops growing at some size.
    bool isCutShort() const { return _isCutShort; }

    int transposesAfterTurning(const Choice& members) const { return costOf(_nets, members); }
    /// Turning these members leaves the fewest Transposes. None is chosen unless that is fewer than there are.
    Choice bestChoice() const;
    /// This is like the best choice, but counts on other rules to take in the Transposes that they can.
    Choice hopefulChoice() const;
    /// This tells whether all data would reach the member turned, from a Transpose or from a chosen member.
    bool isFedTurned(std::size_t member, const Choice& chosen) const;
    bool touchesStart(const Choice& chosen) const;

private:
    void addLink(ValueId value, const Permutation& order);
    void visitNeighbours(std::size_t link);
    bool isHub(ValueId value) const;
    void visit(NodeId id, GivenSide side, ValueId from, const Permutation& order);
    bool agreesWithLinks(const Member& member) const;
    std::vector<std::pair<ValueId, Permutation>> linkedTensorsOf(const Member& member) const;
    void tieProducer(Link& link, Net& net) const;
    void tieReaders(Link& link, Net& net) const;
    Choice connectedToStart(const Choice& chosen) const;

    const Model& _model;
    Reach _reach;
    std::size_t _mostMembers;
    std::vector<Member> _members;
    std::vector<Obstacle> _obstacles;
    std::vector<Link> _links;
    /// There is one net for each link, and its items are members.
    std::vector<Net> _nets;
    std::map<ValueId, std::size_t> _linkOf;
    std::map<NodeId, std::size_t> _memberOf;
    std::set<NodeId> _visited;
    bool _isCutShort = false;
};

/// These are the reasons of obstacles.
inline const Guards obstacleGuards{
    "it needs its axes in the order that they have",
    "it joins or splits axes that the Transpose reorders",
    "its axes or bounds are known only when the model runs",
    "it broadcasts an operand that would need a Transpose of its own",
    "its data has a scale for each channel",
    "TensorFlow Lite would round it in another way along other axes",
    "it would need one tensor in two different orders",
};

} // namespace gs::passes
