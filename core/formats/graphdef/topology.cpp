#include "core/formats/graphdef/topology.h"

#include "core/base/words.h"
#include "core/formats/graphdef/decode.h"
#include "core/ops/op.h"

#include <algorithm>
#include <charconv>
#include <queue>

namespace gs::graphdef {
namespace {

class Tracing {
public:
    explicit Tracing(const proto::Graph& graph) : _graph(graph) {
        for (const proto::Node& node : graph.node()) {
            if (node.name().empty() || node.op().empty())
                fail("node number {} lacks its name or its operator", _positions.size() + 1);
            if (!_positions.emplace(node.name(), _facts.add({})).second)
                fail("two nodes are named {}", inQuotes(node.name()));
        }
    }

    Topology run() {
        for (const Position position : _facts.ids())
            _topology.operands.add(resolveInputsOf(position));
        for (const Position position : _facts.ids())
            if (const std::string& op = at(position).op();
                !_facts[position].isNamed && op != "NoOp" && op != "Const" && op != "Assert")
                _topology.outputs.push_back(position);
        sort();
        leaveOutWhatGivesNothing();
        return std::move(_topology);
    }

private:
    struct Facts {
        bool isNamed = false;
        bool closesLoop = false;
        std::vector<Position> readers;
    };

    const proto::Node& at(Position position) const { return _graph.node(static_cast<int>(position.index())); }

    Endpoint endpointNamed(std::string_view input, const proto::Node& reader) const {
        std::string_view name = input.substr(input.starts_with('^') ? 1 : 0);
        std::uint32_t result = 0;
        if (const std::size_t colon = name.rfind(':');
            colon != std::string_view::npos &&
            std::from_chars(name.begin() + colon + 1, name.end(), result) == std::from_chars_result{name.end(), {}})
            name = name.substr(0, colon);
        if (const auto found = _positions.find(name); found != _positions.end())
            return {found->second, result};
        std::vector<std::string_view> names;
        for (const proto::Node& node : _graph.node())
            names.push_back(node.name());
        fail("{} reads {}, but no node has that name.{}", mention(reader), inQuotes(input), suggestion(name, names));
    }

    std::vector<Endpoint> resolveInputsOf(Position reader) {
        std::vector<Endpoint> operands;
        for (const std::string& input : at(reader).input()) {
            const Endpoint source = endpointNamed(input, at(reader));
            _facts[source.node].isNamed = true;
            if (input.starts_with('^'))
                continue;
            const bool closesLoop = at(source.node).op() == "NextIteration";
            _facts[source.node].closesLoop = closesLoop;
            operands.push_back(closesLoop ? Endpoint() : source);
            if (!closesLoop)
                _facts[source.node].readers.push_back(reader);
        }
        return operands;
    }

    /// As near to the file's order as it can be.
    void sort() {
        Indexed<Position, std::ptrdiff_t> waitsFor;
        std::priority_queue<Position, std::vector<Position>, std::greater<>> ready;
        for (const std::vector<Endpoint>& operands : _topology.operands)
            if (const Position position =
                    waitsFor.add(std::ranges::count_if(operands, [](Endpoint from) { return bool(from.node); }));
                waitsFor[position] == 0)
                ready.push(position);
        while (!ready.empty()) {
            _topology.order.push_back(ready.top());
            ready.pop();
            for (const Position reader : _facts[_topology.order.back()].readers)
                if (--waitsFor[reader] == 0)
                    ready.push(reader);
        }
        for (const Position position : waitsFor.ids())
            if (waitsFor[position] > 0)
                fail("{} depends on a cycle", mention(at(position)));
    }

    /// Without control inputs, these are left over. An unknown operator stays unless it only serves one of them.
    void leaveOutWhatGivesNothing() {
        std::set<Position> gone;
        std::size_t assertions = 0;
        for (auto position = _topology.order.rbegin(); position != _topology.order.rend(); ++position) {
            const Facts& facts = _facts[*position];
            const std::string& op = at(*position).op();
            const auto isGone = [&](Position reader) { return gone.contains(reader); };
            const bool isIdle =
                op == "NoOp" || op == "Const" || op == "Assert" || (facts.isNamed && operatorNamed("tf." + op));
            if (op != "Placeholder" && !facts.closesLoop &&
                (facts.readers.empty() ? isIdle : std::ranges::all_of(facts.readers, isGone))) {
                gone.insert(*position);
                assertions += op == "Assert" ? 1 : 0;
            }
        }
        std::erase_if(_topology.order, [&](Position position) { return gone.contains(position); });
        if (assertions > 0)
            _topology.notices.push_back(
                fmt::format("Left out, as TFLite has no assertions: {}.", formatCount(assertions, "Assert node")));
    }

    const proto::Graph& _graph;
    std::unordered_map<std::string_view, Position> _positions;
    Indexed<Position, Facts> _facts;
    Topology _topology;
};

} // namespace

Topology topologyOf(const proto::Graph& graph) {
    return Tracing(graph).run();
}

} // namespace gs::graphdef
