#pragma once

#include "core/ir/model.h"
#include "core/ops/infer/operation.h"

#include <map>

namespace gs::edit {

/// A SampleAxis says where a tensor has its samples. The axis counts `outer` groups, each of which has a run of
/// elements for each sample.
struct SampleAxis {
    std::size_t axis = 0;
    Dim outer = 1;

    bool operator==(const SampleAxis&) const = default;
};

/// A SampleMap says which tensors of a model differ from sample to sample, and where they have the samples. All other
/// tensors are the same for any batch.
struct SampleMap {
    Dim batch = 1;
    std::map<ValueId, SampleAxis> axes;
    /// These are the tensors' types, as static as they can be shown to be.
    std::map<ValueId, TensorType> types;
    /// These Reshapes stand for a Transpose of the batch, which a converter left out since the batch was 1.
    std::set<NodeId> hiddenTransposes;
    /// These operands are the same for all samples, but must be there once for each.
    std::map<std::pair<NodeId, std::size_t>, SampleAxis> repeated;
    /// These operands are broadcast from a lower rank, which would take their samples away from the first axis.
    std::set<std::pair<NodeId, std::size_t>> realigned;
    /// These are the nodes that read a tensor with samples.
    std::set<NodeId> readers;
};

/// A Mixing is the first place that mixes the samples, or that may.
struct Mixing {
    NodeId node;
    std::string reason;
    /// This is set if the node is a recurrent layer that takes the first dimension for time.
    bool takesThemForTime = false;
};

/// The inputs must have the batch as their first dimension.
tl::expected<SampleMap, Mixing> mapSamples(const Model& model, GraphId graph, const std::vector<ValueId>& inputs);

} // namespace gs::edit
