// The best order is too hard to find. So a depth-first order is tried, and then the operators around the peak are put
// in order by a beam search, again and again while the peak falls.

#include "passes/memory/search.h"

#include "core/ops/effects.h"
#include "core/ops/schedule.h"
#include "core/target/arena.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace gs::passes {
namespace {

using TaskId = Id<struct MemoryTask>;
using Sequence = std::vector<TaskId>;

/// A Task is an operator, with only what its order and its memory depend on.
struct Task {
    NodeId node;
    Sequence waitsFor;
    std::vector<ValueId> reads;
    double writtenBytes = 0;
    /// These are written and never read, and so are free again at once.
    double unreadBytes = 0;
};

struct Intermediate {
    double bytes = 0;
    Sequence readers;
    bool isOutput = false;
};

class Workshop {
public:
    Workshop(const Model& model, GraphId graph) {
        for (const ValueId id : model[graph].outputs)
            _tensors[id].isOutput = true;
        for (const ValueId id : model[graph].inputs)
            _inputBytes += model.uses(id).empty() ? 0 : storedBytesOf(model[id]);
        const Overlay view(model);
        Effects effects(view);
        std::unordered_map<NodeId, TaskId> tasks;
        TaskId lastEffect;
        for (const NodeId id : schedule(model, graph)) {
            const TaskId task = tasks[id] = TaskId(_tasks.size());
            _tasks.push_back(taskFor(model, id, tasks));
            if (const TaskId earlier = effects.in(model[id]) ? std::exchange(lastEffect, task) : TaskId())
                _tasks.back().waitsFor.push_back(earlier);
        }
    }

    const Task& operator[](TaskId id) const { return _tasks[id.index()]; }
    const Intermediate& operator[](ValueId id) const { return _tensors.at(id); }

    Sequence presentOrder() const {
        Sequence order;
        order.reserve(_tasks.size());
        while (order.size() < _tasks.size())
            order.emplace_back(order.size());
        return order;
    }

    /// Each task runs only when one that needs it is next.
    Sequence depthFirstOrder() const {
        std::vector<bool> isAwaited(_tasks.size());
        for (const Task& task : _tasks)
            for (const TaskId earlier : task.waitsFor)
                isAwaited[earlier.index()] = true;
        Sequence pending = presentOrder();
        std::erase_if(pending, [&](TaskId id) { return isAwaited[id.index()]; });
        std::ranges::reverse(pending);

        Sequence order;
        std::vector<std::size_t> visited(_tasks.size());
        while (!pending.empty()) {
            const TaskId id = pending.back();
            const Sequence& needs = (*this)[id].waitsFor;
            const std::size_t next = visited[id.index()]++;
            if (next < needs.size()) {
                pending.push_back(needs[next]);
                continue;
            }
            if (next == needs.size())
                order.push_back(id);
            pending.pop_back();
        }
        return order;
    }

    /// The result has what is live while each task runs.
    std::vector<double> liveBytes(const Sequence& order) const {
        std::vector<double> during;
        during.reserve(order.size());
        std::unordered_map<ValueId, std::size_t> reads;
        double live = _inputBytes;
        for (const TaskId id : order) {
            live += (*this)[id].writtenBytes;
            during.push_back(live);
            live -= (*this)[id].unreadBytes;
            for (const ValueId read : (*this)[id].reads)
                if (const Intermediate& tensor = (*this)[read];
                    ++reads[read] == tensor.readers.size() && !tensor.isOutput)
                    live -= tensor.bytes;
        }
        return during;
    }

private:
    Task taskFor(const Model& model, NodeId id, const std::unordered_map<NodeId, TaskId>& tasks) {
        Task task{id};
        const std::vector<ValueId>& operands = model[id].operands;
        for (const ValueId operand : std::set(operands.begin(), operands.end())) {
            if (!operand)
                continue;
            if (const auto producer = tasks.find(model.producer(operand)); producer != tasks.end())
                task.waitsFor.push_back(producer->second);
            if (model[operand].data || model[operand].isVariable)
                continue;
            task.reads.push_back(operand);
            _tensors[operand].bytes = storedBytesOf(model[operand]);
            _tensors[operand].readers.push_back(tasks.at(id));
        }
        std::ranges::sort(task.waitsFor);
        for (const ValueId result : model[id].results) {
            const double bytes = model[result].isVariable ? 0 : storedBytesOf(model[result]);
            task.writtenBytes += bytes;
            task.unreadBytes += model.needs(result) == 0 ? bytes : 0;
        }
        return task;
    }

    std::vector<Task> _tasks;
    std::unordered_map<ValueId, Intermediate> _tensors;
    double _inputBytes = 0;
};

/// A WindowSearch puts up to 64 tasks in order, which stand in a row. A set of them is one bit for each.
class WindowSearch {
public:
    using Set = std::uint64_t;
    static constexpr std::size_t widest = 64;

    WindowSearch(const Workshop& workshop, const Sequence& order, std::size_t first, std::size_t count)
        : _workshop(workshop) {
        std::unordered_map<TaskId, Set> bits;
        for (std::size_t place = 0; place < first + count; ++place)
            bits[order[place]] = place < first ? 0 : Set{1} << (place - first);
        for (const TaskId id : std::span(order).subspan(first, count))
            _members.push_back(memberFor(id, bits));
    }

    /// The result is empty unless it stays below that peak all along.
    Sequence orderBelow(double peak, double liveAtStart) const {
        constexpr std::size_t beamWidth = 256;
        std::vector<std::vector<Partial>> beams{{{.live = liveAtStart}}};
        while (beams.size() <= _members.size() && !beams.back().empty()) {
            std::vector<Partial> longer = extensionsOf(beams.back(), peak);
            std::ranges::stable_sort(longer, {}, [](const Partial& one) { return std::pair(one.peak, one.live); });
            std::unordered_set<Set> seen;
            std::vector<Partial>& kept = beams.emplace_back();
            for (const Partial& partial : longer)
                if (kept.size() < beamWidth && seen.insert(partial.done).second)
                    kept.push_back(partial);
        }
        Sequence order(beams.back().empty() ? 0 : _members.size());
        for (std::size_t length = order.size(), index = 0; length > 0; index = beams[length--][index].parent)
            order[length - 1] = beams[length][index].last;
        return order;
    }

private:
    struct Member {
        TaskId id;
        Set waitsFor = 0;
        /// Each of these tensors is free once that set is done.
        std::vector<std::pair<Set, double>> frees;
    };

    struct Partial {
        Set done = 0;
        double peak = 0;
        double live = 0;
        TaskId last;
        std::size_t parent = 0;
    };

    /// Tasks behind the window have no entry in `bits`.
    Member memberFor(TaskId id, const std::unordered_map<TaskId, Set>& bits) const {
        Member member{id};
        for (const TaskId earlier : _workshop[id].waitsFor)
            member.waitsFor |= bits.at(earlier);
        for (const ValueId read : _workshop[id].reads) {
            const Intermediate& tensor = _workshop[read];
            if (tensor.isOutput || !std::ranges::all_of(tensor.readers, [&](TaskId one) { return bits.contains(one); }))
                continue;
            const auto withReader = [&](Set set, TaskId reader) { return set | bits.at(reader); };
            member.frees.emplace_back(std::accumulate(tensor.readers.begin(), tensor.readers.end(), Set{0}, withReader),
                                      tensor.bytes);
        }
        return member;
    }

    std::vector<Partial> extensionsOf(const std::vector<Partial>& partials, double peak) const {
        std::vector<Partial> longer;
        for (std::size_t parent = 0; parent < partials.size(); ++parent) {
            const Partial& partial = partials[parent];
            for (std::size_t index = 0; index < _members.size(); ++index) {
                const Member& member = _members[index];
                const Set done = partial.done | Set{1} << index;
                const double during = partial.live + _workshop[member.id].writtenBytes;
                if (done == partial.done || (member.waitsFor & ~partial.done) != 0 || during >= peak)
                    continue;
                double live = during - _workshop[member.id].unreadBytes;
                for (const auto& [readers, bytes] : member.frees)
                    live -= (readers & ~done) == 0 ? bytes : 0;
                longer.push_back({done, std::max(partial.peak, during), live, member.id, parent});
            }
        }
        return longer;
    }

    const Workshop& _workshop;
    std::vector<Member> _members;
};

Sequence withLowerPeaks(const Workshop& workshop, Sequence order) {
    constexpr int mostRounds = 200;
    const std::size_t count = std::min(order.size(), WindowSearch::widest);
    for (int round = 0; round < mostRounds; ++round) {
        const std::vector<double> live = workshop.liveBytes(order);
        const auto peak = static_cast<std::size_t>(std::ranges::max_element(live) - live.begin());
        const std::size_t first = std::min(peak - std::min(peak, count / 2), order.size() - count);
        const Sequence better = WindowSearch(workshop, order, first, count)
                                    .orderBelow(live[peak], live[first] - workshop[order[first]].writtenBytes);
        if (better.empty())
            break;
        std::ranges::copy(better, order.begin() + static_cast<std::ptrdiff_t>(first));
    }
    return order;
}

} // namespace

std::vector<NodeId> orderWithLowPeak(const Model& model, GraphId graph) {
    const Workshop workshop(model, graph);
    const Sequence present = workshop.presentOrder();
    if (present.empty())
        return {};
    const auto peakOf = [&](const Sequence& order) { return std::ranges::max(workshop.liveBytes(order)); };
    Sequence best = present;
    for (const Sequence& start : {present, workshop.depthFirstOrder()})
        if (Sequence found = withLowerPeaks(workshop, start); peakOf(found) < peakOf(best))
            best = std::move(found);
    std::vector<NodeId> nodes(best.size());
    std::ranges::transform(best, nodes.begin(), [&](TaskId id) { return workshop[id].node; });
    return nodes;
}

} // namespace gs::passes
