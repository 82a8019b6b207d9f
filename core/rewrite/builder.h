#pragma once

#include "core/rewrite/draft.h"
#include "core/rewrite/patch_overlay.h"
#include "core/rewrite/rule.h"

namespace gs {

/// A rule spells its patch through a Builder, which takes care of types, names, versions, origins and dead nodes.
/// Asking it for a malformed node is a Defect of the rule, and never reaches the model.
class Builder {
public:
    Builder(const Model& model, NodeId root, const RuleSettings& settings);

    NodeRef root() { return {_overlay, _root}; }
    NodeRef ref(NodeId id) { return {_overlay, id}; }
    ValueRef ref(ValueId id) { return {_overlay, id}; }
    /// These are the value's readers as the patch has left them so far.
    std::vector<NodeRef> usersOf(ValueRef value);
    const Model& model() const { return _overlay.model(); }
    const RuleSettings& settings() const { return _settings; }
    /// This names the node's part in the match, for the user.
    void labelRole(NodeRef node, std::string_view role) { _roles[node.id()] = role; }

    /// This names the part of the nodes that the patch removes, if they have no other.
    void labelLeftovers(std::string_view role) { _roleOfLeftovers = role; }
    /// This makes the node part of the region in which the step is checked, as looking at its operands does.
    void relyOn(NodeRef node) { _overlay.relyOn(node.id()); }

    /// A lossy rule says so if it clips numbers that no reader would tell apart.
    void noteHarmlessClipping() { _overlay.footprint().clipping = Clipping::IsMeant; }
    /// A rule asks this before it makes anything large.
    OrMiss<void> affords(double operators, double bytes = 0);

    /// New names go under the root's name, unless they are given another scope.
    std::string scopeName(std::string_view name) const;

    /// The result is a new tensor without a producer, for `define`. The name gets a number if it is taken.
    ValueRef declare(const std::string& name, Value value);
    /// Constants of one name and content are made only once in a graph.
    ValueRef constant(const std::string& name, Value value);
    /// A few int32 are named after their values instead.
    ValueRef constant(const std::string& name, const Tensor& tensor);
    ValueRef floats(const std::string& name, Shape shape, Floats elements);
    ValueRef scalar(float value);
    ValueRef integers(const Ints& elements);
    ValueRef integer(std::int64_t value);
    /// The result is like the old constant, but has other data. It gets the old one's name if the patch removes that.
    ValueRef reviseConstant(ValueRef old, Floats elements);
    /// This does the same for another type. All readers of the old constant that ask for the same one share it.
    ValueRef reviseConstant(ValueRef old, Value revised);

    ValueRef add(const Draft& draft, std::string_view name) { return addMany(draft, {std::string(name)})[0]; }
    /// The result is declared as `old` is, and gets its name if the patch removes that.
    ValueRef addLike(ValueRef old, const Draft& draft);
    /// The node has one result for each name. Types that are given count where inference finds none.
    std::vector<ValueRef> addMany(const Draft& draft, const std::vector<std::string>& names,
                                  std::span<const Value> declared = {});
    /// This makes the draft the producer of values that are there already. An absent one is made anew.
    std::vector<ValueRef> define(std::vector<ValueRef> results, const Draft& draft);
    ValueRef define(ValueRef result, const Draft& draft) { return define(std::vector{result}, draft)[0]; }
    void makeConstant(ValueRef value, const Tensor& tensor);
    /// This declares a more precise shape.
    void refine(ValueRef value, const Shape& shape);
    /// The value stands for the same real numbers in another type. Its producer and its readers must be seen to.
    void retype(ValueRef value, ElementType element, Quantization quantization);
    /// The node, whatever it is, will read or write `to` where it had `from`.
    void reconnect(NodeRef node, ValueRef from, ValueRef to);

    /// Whatever reads `old` will read `replacement`. A port keeps its tensor, so its producer is changed instead.
    OrMiss<void> redirect(ValueRef old, ValueRef replacement);
    /// This redirects many values, with a Reshape that changes nothing where a port leaves no other way.
    void assign(const std::vector<ValueRef>& olds, std::vector<ValueRef> replacements);
    /// The old values come out of what the patch has added to compute the new ones, and get their shapes. So they keep
    /// their ids. Where that cannot be, this is `assign`.
    void takeOver(const std::vector<ValueRef>& olds, std::vector<ValueRef> replacements);
    void erase(NodeRef node);
    /// The node stays as it is, but runs at another time.
    void reschedule(NodeRef node, Order order);

    Outcome replace(NodeRef node, const Draft& draft);
    Outcome replace(NodeRef node, ValueRef value);
    /// This erases the root, whose results must have been seen to.
    Outcome finishWithoutRoot();
    Outcome finish();

    // The rest is for rules that handle state.
    ValueRef addInput(const std::string& name, Value value);
    /// The value must be new, and gets the name.
    void addOutput(ValueRef value, const std::string& name);
    const Manifest& manifest() const { return _overlay.manifest(); }
    void change(Manifest manifest) { _overlay.change(std::move(manifest)); }
    /// What `build` adds goes into a new graph without inputs or outputs.
    GraphId addGraph(const std::string& name, const std::function<void()>& build);
    /// What `build` adds goes into that graph.
    void inGraph(GraphId graph, const std::function<void()>& build);
    void noteState(State state);
    bool isNameFree(const std::string& name) const { return !_overlay.findValue(name); }

    // These two are not for rules. In between, `redirect` leaves the readers alone, and `finish` makes no patch.
    void onlyNoteForwarding() { _forwarding.emplace(); }
    std::optional<Forwarding> takeForwarding();

private:
    std::string freshName(const std::string& name) const;
    Types inferResults(const Node& node, const Draft& draft) const;
    [[noreturn]] static void reject(const Draft& draft, std::string_view fault);
    Value resultFor(const Node& node, const TensorType* inferred, const Value* declared) const;
    void place(Node node, const Draft& draft);
    void rewire(NodeId id, std::vector<ValueId> Node::*side, ValueId from, ValueId to);
    void addPort(ValueRef value, bool isInput);

    PatchOverlay _overlay;
    NodeId _root;
    const RuleSettings& _settings;
    GraphId _graph;
    std::optional<State> _state;
    Roles _roles;
    std::string _roleOfLeftovers = "left unused";
    std::optional<Forwarding> _forwarding;
};

} // namespace gs
