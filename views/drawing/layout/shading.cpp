#include "views/drawing/layout/shading.h"

#include "core/target/costs.h"
#include "views/drawing/words.h"

#include <algorithm>

namespace gs::views {
namespace {

// In the order of the enum.
constexpr std::array familyTitles{"layer",    "recurrent", "arithmetic", "activation", "reduction", "normalization",
                                  "movement", "tensor",    "conversion", "control",    "other"};
static_assert(familyTitles.size() == static_cast<std::size_t>(Family::Opaque) + 1);

/// One good int8 layer keeps about 40 dB, and under 18 dB few bits are left.
constexpr std::array noiseThresholds{36.0, 28.0, 18.0};

constexpr std::uint8_t mendableLevel = 2;
constexpr std::uint8_t refusedLevel = 3;

std::vector<std::pair<NodeId, double>> levelsOfMisfits(const TargetReport* fit) {
    std::vector<std::pair<NodeId, double>> levels;
    for (const TargetProblem& problem : fit ? std::span(fit->problems) : std::span<const TargetProblem>())
        if (problem.node)
            levels.emplace_back(problem.node, problem.pass ? mendableLevel : refusedLevel);
    return levels;
}

Legend legendOfFamilies(const Diagram& diagram) {
    Legend legend;
    for (const Card& card : diagram.cards)
        if (card.kind != Card::Kind::Port && !card.isContext)
            legend.entries[static_cast<std::uint8_t>(card.family)] =
                familyTitles[static_cast<std::size_t>(card.family)];
    return legend;
}

} // namespace

Shading::Shading(const Subject& subject, Colouring colouring, const Measurements* noise, const TargetReport* fit)
    : _colouring(colouring), _noise(noise), _fit(fit) {
    if (colouring == Colouring::Family)
        return;
    if (colouring == Colouring::Target) {
        _after = levelsOfMisfits(fit);
        return;
    }
    if (colouring == Colouring::Noise) {
        _thresholds = noiseThresholds;
        for (const TensorLoss& tensor : noise ? std::span(noise->tensors) : std::span<const TensorLoss>())
            _after.emplace_back(tensor.node, tensor.snr);
        return;
    }
    _after = figuresOf(subject.model, subject.graph);
    if (subject.sides == Sides::Both && subject.only != Side::After) {
        Model earlier = subject.model;
        earlier.revert(subject.patch);
        if (earlier.find(subject.graph))
            _before = figuresOf(earlier, subject.graph);
    }
    double most = 1;
    for (const Figures* figures : {&_before, &_after})
        for (const auto& [node, figure] : *figures)
            most = std::max(most, figure);
    // Much of the peak is live all along, so the levels of memory lie closer together.
    _thresholds = colouring == Colouring::Memory ? std::array{most / 4, most / 2, most * 0.9}
                                                 : std::array{most / 32, most / 8, most / 2};
}

Shading::Figures Shading::figuresOf(const Model& model, GraphId graph) const {
    Figures figures;
    if (_colouring == Colouring::Type) {
        for (const NodeId id : model.nodesOf(graph))
            if (!model[id].results.empty())
                figures.emplace_back(id, static_cast<double>(model[model[id].results[0]].type.element));
        return figures;
    }
    const auto amount = _colouring == Colouring::Memory    ? &OperatorCosts::liveBytes
                        : _colouring == Colouring::Weights ? &OperatorCosts::weightBytes
                                                           : &OperatorCosts::multiplyAdds;
    for (const OperatorCosts& costs : operatorCostsOf(model, graph))
        figures.emplace_back(costs.node, costs.*amount);
    return figures;
}

double Shading::combine(double one, double other) const {
    switch (_colouring) {
    case Colouring::Noise: return std::min(one, other);
    case Colouring::Memory:
    case Colouring::Target: return std::max(one, other);
    case Colouring::Type: return other;
    default: return one + other;
    }
}

QString Shading::labelOf(double figure) const {
    switch (_colouring) {
    case Colouring::Type: return qt(info(static_cast<ElementType>(figure)).name);
    case Colouring::Noise: return qt(formatDecibels(figure));
    case Colouring::Target: return "refused";
    case Colouring::MultiplyAdds: return qt(formatAmount(figure));
    default: return qt(formatBytes(figure));
    }
}

Shade Shading::shadeOf(double figure) const {
    if (_colouring == Colouring::Type || _colouring == Colouring::Target)
        return {static_cast<std::uint8_t>(figure), labelOf(figure)};
    const auto reaches = [&](double threshold) {
        return _colouring == Colouring::Noise ? figure < threshold : figure >= threshold;
    };
    const bool isNothing = figure == 0 && _colouring != Colouring::Noise;
    return {static_cast<std::uint8_t>(std::ranges::count_if(_thresholds, reaches)),
            isNothing ? QString() : labelOf(figure)};
}

Indexed<BoxId, Shade> Shading::shadesOf(const Diagram& diagram, const Figures& figures) const {
    Indexed<BoxId, std::optional<double>> combined(diagram.boxes.size());
    for (const auto& [node, figure] : figures) {
        const BoxId id = diagram.boxOfNode.valueAt(node);
        if (!id)
            continue;
        const Box& box = diagram.boxes[id];
        // A node that only unpacks weights gives those to their reader, or its refusal, and nothing else.
        if (box.block || box.node == node || box.replaced == node || _colouring == Colouring::Weights ||
            _colouring == Colouring::Target)
            combined[id] = combined[id] ? combine(*combined[id], figure) : figure;
    }
    Indexed<BoxId, Shade> shades;
    shades.reserve(combined.size());
    for (const std::optional<double>& figure : combined)
        shades.add(figure ? shadeOf(*figure) : Shade{});
    return shades;
}

Legend Shading::legendOfTypes() const {
    Legend legend{Colouring::Type};
    for (const Figures* figures : {&_before, &_after})
        for (const auto& [node, figure] : *figures)
            if (const auto level = static_cast<std::uint8_t>(figure); !legend.entries.contains(level))
                legend.entries[level] = labelOf(figure);
    return legend;
}

Legend Shading::legendOfLevels() const {
    Legend legend{_colouring};
    const bool isNoise = _colouring == Colouring::Noise;
    legend.title = isNoise                           ? "Signal to noise"
                   : _colouring == Colouring::Memory ? "Live activations"
                                                     : qt(info(_colouring).title);
    if (isNoise && !_noise)
        return legend;
    legend.entries[0] = isNoise ? "better" : "less";
    for (std::size_t index = 0; index < _thresholds.size(); ++index)
        legend.entries[static_cast<std::uint8_t>(index + 1)] =
            isNoise ? QString("under %1 dB").arg(_thresholds[index]) : "from " + labelOf(_thresholds[index]);
    return legend;
}

Legend Shading::legendOfFit() const {
    if (!_fit)
        return {Colouring::Target};
    return {Colouring::Target,
            qtName(_fit->target->name, 24),
            {{0, "accepted"}, {mendableLevel, "refused, but a pass helps"}, {refusedLevel, "refused"}}};
}

void Shading::applyTo(Diagram& diagram) const {
    if (_colouring == Colouring::Family) {
        diagram.legend = legendOfFamilies(diagram);
        return;
    }
    diagram.legend = _colouring == Colouring::Type     ? legendOfTypes()
                     : _colouring == Colouring::Target ? legendOfFit()
                                                       : legendOfLevels();
    diagram.shadesAfter = shadesOf(diagram, _after);
    if (diagram.hasBothSides)
        diagram.shadesBefore = shadesOf(diagram, _before);
    if (_colouring == Colouring::Noise && _noise)
        for (const TensorLoss* worst : _noise->worstTensors(1))
            diagram.remark = {diagram.boxOfNode.valueAt(worst->node),
                              qt(fmt::format("▼ loses {}, the most", formatDecibels(worst->drop)))};
}

} // namespace gs::views
