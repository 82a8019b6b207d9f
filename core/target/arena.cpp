#include "core/target/arena.h"

#include "core/base/limits.h"
#include "core/formats/tflite/positions.h"
#include "core/formats/tflite/tensor.h"
#include "core/target/packing.h"

#include <algorithm>
#include <cmath>

namespace gs {
namespace {

constexpr double bufferAlignment = 16;

double aligned(double bytes) {
    return std::ceil(bytes / bufferAlignment) * bufferAlignment;
}

const Metadata* offlinePlanIn(const Model& model) {
    const std::vector<Metadata>& entries = model.manifest().metadata;
    const auto entry = std::ranges::find(entries, "OfflineMemoryAllocation", &Metadata::name);
    return entry == entries.end() ? nullptr : &*entry;
}

/// There is an offset for each tensor of each graph, which is negative where the runtime chooses. There are none if
/// the plan was made for another graph.
std::vector<std::int32_t> offlineOffsetsOf(const Model& model, const tflite::Numbering& numbering) {
    constexpr std::size_t headerWords = 3;
    const Metadata* plan = offlinePlanIn(model);
    if (!plan || (plan->structure && plan->structure != tflite::fingerprint(model, numbering)))
        return {};
    std::size_t tensors = 0;
    for (const tflite::Numbering::Subgraph& subgraph : numbering.subgraphs())
        tensors += subgraph.tensors.size();
    if (plan->data.size() / sizeof(std::int32_t) < headerWords + tensors)
        return {};
    const std::vector<std::int32_t> words = plan->data.elements<std::int32_t>(headerWords + tensors);
    return {words.begin() + headerWords, words.end()};
}

class ArenaPlanner {
public:
    ArenaPlanner(const Model& model, const Target& target)
        : _model(model), _view(model), _target(target), _numbering(model) {}

    Arena run() {
        listTensors();
        visit(_model.mainGraph());
        std::erase_if(_buffers, [](const Buffer& buffer) { return buffer.bytes == 0 || buffer.isUnused(); });
        _arena.plannedBytes = bytesToPack(_buffers);
        findPeak();
        addRecords();
        return std::move(_arena);
    }

private:
    void listTensors() {
        const std::vector<std::int32_t> offsets = offlineOffsetsOf(_model, _numbering);
        _arena.followsOfflinePlan = !offsets.empty();
        for (const tflite::Numbering::Subgraph& subgraph : _numbering.subgraphs()) {
            for (const ValueId id : subgraph.tensors) {
                Buffer buffer{.tensor = id, .bytes = aligned(storedBytesOf(_model[id]))};
                if (!offsets.empty() && offsets[_buffers.size()] >= 0)
                    buffer.offset = offsets[_buffers.size()];
                if (_model[id].isVariable && !buffer.offset)
                    _arena.lastingBytes += std::exchange(buffer.bytes, 0);
                _positions[id] = _buffers.size();
                _buffers.push_back(buffer);
            }
        }
    }

    void touch(std::span<const ValueId> tensors) {
        for (const ValueId id : tensors)
            if (id)
                _buffers[_positions.at(id)].liveAt(_now);
    }

    /// The tensors of a graph that runs again stay live until then.
    void visit(GraphId graph) {
        const tflite::Numbering::Subgraph& subgraph =
            _numbering.subgraphs()[static_cast<std::size_t>(_numbering.indexOf(graph))];
        if (!_visited.insert(graph).second)
            return touch(subgraph.tensors);
        touch(_model[graph].inputs);
        for (const NodeId id : subgraph.operators) {
            const Node& node = _model[id];
            const std::size_t start = advance(id);
            touch(node.results);
            for (const GraphId called : calledGraphs(node)) {
                advance(id);
                visit(called);
            }
            touch(node.operands);
            touch(node.results);
            const double scratch = _target.bytesChargedFor(_view, node, Target::Charge::Span::WhileItRuns);
            _buffers.push_back({.bytes = aligned(scratch), .first = start, .last = _now});
        }
        touch(_model[graph].outputs);
    }

    std::size_t advance(NodeId running) {
        _running.push_back(running);
        return ++_now;
    }

    void findPeak() {
        const std::vector<double> live = liveBytesOverTime(_buffers);
        if (live.size() < 2)
            return;
        const auto time = static_cast<std::size_t>(std::max_element(live.begin() + 1, live.end()) - live.begin());
        _arena.peak = _running[time];
        for (const Buffer& buffer : _buffers)
            if (buffer.tensor && buffer.first <= time && time <= buffer.last)
                _arena.tensorsAtPeak.push_back({buffer.tensor, storedBytesOf(_model[buffer.tensor])});
        std::ranges::stable_sort(_arena.tensorsAtPeak, std::greater(), &Arena::LiveTensor::bytes);
    }

    void addRecords() {
        const Target::Overheads& each = _target.overheads;
        const Graph& main = _model[_model.mainGraph()];
        const auto tensors = static_cast<double>(_positions.size());
        // Most kernels that need scratch memory ask for two buffers, which are planned like tensors.
        const auto kernels = std::ranges::count(_buffers, ValueId(), &Buffer::tensor);
        _arena.planningBytes = each.planning * (tensors + 2 * static_cast<double>(kernels));
        _arena.lastingBytes += each.model + each.tensor * tensors +
                               each.operation * static_cast<double>(_model.nodeCount()) +
                               each.port * static_cast<double>(main.inputs.size() + main.outputs.size());
        for (const tflite::Numbering::Subgraph& subgraph : _numbering.subgraphs())
            for (const NodeId id : subgraph.operators)
                _arena.lastingBytes += _target.bytesChargedFor(_view, _model[id], Target::Charge::Span::ForGood);
    }

    const Model& _model;
    Overlay _view;
    const Target& _target;
    tflite::Numbering _numbering;
    Arena _arena;
    std::vector<Buffer> _buffers;
    std::unordered_map<ValueId, std::size_t> _positions;
    std::set<GraphId> _visited;
    /// Time counts operators. At time 0, only the inputs are there.
    std::size_t _now = 0;
    std::vector<NodeId> _running{NodeId()};
};

} // namespace

Arena planArena(const Model& model, const Target& target) {
    return ArenaPlanner(model, target).run();
}

bool hasOfflinePlan(const Model& model) {
    return offlinePlanIn(model) && !offlineOffsetsOf(model, tflite::Numbering(model)).empty();
}

double storedBytesOf(const Value& value) {
    if (value.data)
        return 0;
    const bool isFixed = value.type.shape && isStatic(*value.type.shape);
    double bytes = static_cast<double>(info(value.type.element).bits) / 8;
    for (const Dim dim : isFixed ? *value.type.shape : tflite::storedShapeOf(value))
        bytes *= static_cast<double>(std::abs(dim));
    // A damaged shape must not make the sums infinite.
    return std::min(bytes, static_cast<double>(limits::elements));
}

} // namespace gs
