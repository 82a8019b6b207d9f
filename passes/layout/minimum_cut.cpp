// The cheapest choice is a minimum cut. Each net becomes a pipe as wide as its weight, which all its items feed and
// drain. Once no more can flow from the chosen ends to the others, what the chosen ends still reach is the answer.

#include "passes/layout/minimum_cut.h"

#include <algorithm>
#include <limits>
#include <optional>

namespace gs::passes {
namespace {

class FlowNetwork {
public:
    static constexpr int unlimited = std::numeric_limits<int>::max() / 2;

    explicit FlowNetwork(std::size_t junctions) : _pipesFrom(junctions) {}

    /// Each pipe is followed by its twin for the way back.
    void connect(std::size_t from, std::size_t to, int room) {
        _pipesFrom[from].push_back(_pipes.size());
        _pipes.push_back({to, room});
        _pipesFrom[to].push_back(_pipes.size());
        _pipes.push_back({from, 0});
    }

    /// The result tells which junctions the source reaches when the flow is at its largest.
    std::vector<bool> saturate(std::size_t source, std::size_t sink) {
        Arrivals arrivals = search(source);
        for (; arrivals[sink]; arrivals = search(source))
            fillPath(arrivals, source, sink);
        std::vector<bool> isReached;
        for (const auto& arrival : arrivals)
            isReached.push_back(arrival.has_value());
        return isReached;
    }

private:
    struct Pipe {
        std::size_t to;
        int room;
    };
    /// For each junction, this is the pipe through which a search came to it.
    using Arrivals = std::vector<std::optional<std::size_t>>;

    static std::size_t twinOf(std::size_t pipe) { return pipe ^ 1U; }

    Arrivals search(std::size_t source) const {
        Arrivals arrivals(_pipesFrom.size());
        std::vector<std::size_t> reached{source};
        for (std::size_t next = 0; next < reached.size(); ++next) {
            for (const std::size_t pipe : _pipesFrom[reached[next]]) {
                const auto [to, room] = _pipes[pipe];
                if (room > 0 && to != source && !arrivals[to]) {
                    arrivals[to] = pipe;
                    reached.push_back(to);
                }
            }
        }
        return arrivals;
    }

    void fillPath(const Arrivals& arrivals, std::size_t source, std::size_t sink) {
        std::vector<std::size_t> path;
        int flow = unlimited;
        for (std::size_t junction = sink; junction != source; junction = _pipes[twinOf(path.back())].to) {
            path.push_back(*arrivals[junction]);
            flow = std::min(flow, _pipes[path.back()].room);
        }
        for (const std::size_t pipe : path) {
            _pipes[pipe].room -= flow;
            _pipes[twinOf(pipe)].room += flow;
        }
    }

    std::vector<Pipe> _pipes;
    std::vector<std::vector<std::size_t>> _pipesFrom;
};

} // namespace

int costOf(std::span<const Net> nets, const Choice& choice) {
    const auto isChosen = [&](std::size_t item) { return choice[item]; };
    int cost = 0;
    for (const Net& net : nets) {
        const bool hasChosen = net.hasChosenEnd || std::ranges::any_of(net.items, isChosen);
        const bool hasOther = net.hasOtherEnd || !std::ranges::all_of(net.items, isChosen);
        if (hasChosen && hasOther)
            cost += net.weight;
    }
    return cost;
}

Choice cheapestChoice(std::span<const Net> nets, std::size_t itemCount) {
    const std::size_t source = itemCount + 2 * nets.size();
    const std::size_t sink = source + 1;
    FlowNetwork network(sink + 1);
    for (std::size_t index = 0; index < nets.size(); ++index) {
        const Net& net = nets[index];
        const std::size_t inlet = itemCount + 2 * index;
        const std::size_t outlet = inlet + 1;
        network.connect(inlet, outlet, net.weight);
        for (const std::size_t item : net.items) {
            network.connect(item, inlet, FlowNetwork::unlimited);
            network.connect(outlet, item, FlowNetwork::unlimited);
        }
        if (net.hasChosenEnd)
            network.connect(source, inlet, FlowNetwork::unlimited);
        if (net.hasOtherEnd)
            network.connect(outlet, sink, FlowNetwork::unlimited);
    }
    Choice choice = network.saturate(source, sink);
    choice.resize(itemCount);
    return choice;
}

} // namespace gs::passes
