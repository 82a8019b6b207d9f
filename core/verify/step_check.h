#pragma once

#include "core/verify/loss_trial.h"

namespace gs {

/// A Footprint is what a check must know of a patch, beyond the patch itself.
struct Footprint {
    GraphId graph;
    /// The rule looked into these nodes. Only values that enter them and the changed nodes are made up.
    std::set<NodeId> relied;
    /// Bystanders are changed nodes that only read or write another value than before. They need not run, and may be of
    /// any kind.
    std::set<NodeId> bystanders;
    /// This is set if state that lasted between invocations now starts from zero, as the user asked.
    bool forgetsState = false;
    Clipping clipping = Clipping::Counts;
};

/// A StepCheck runs a patch's own region, before and after. It is made before the patch is applied, and finished
/// afterwards.
class StepCheck {
public:
    StepCheck(const Model& before, const Patch& patch, const Footprint& footprint, Fidelity fidelity = {});

    GraphId graph() const { return _footprint.graph; }
    const Patch& patch() const { return _patch; }
    /// This tells whether `known` has all the values that enter the region.
    bool canTake(const Feed& known) const;
    /// `known` has real values of the model. They are used if they suffice, and new ones are added to them.
    Verdict finish(const Model& after, const CheckOptions& options, Feed& known) const;

private:
    void findComparedValues();
    std::set<NodeId> region(const Model& model, Side side) const;

    const Patch& _patch;
    const Footprint& _footprint;
    Fidelity _fidelity;
    std::vector<ValueId> _comparedBefore;
    std::vector<ValueId> _comparedAfter;
    std::map<ValueId, ValueId> _aliases;
    bool _onlyRemovesUnusedNodes = false;
    Result<Program> _before = error("");
};

} // namespace gs
