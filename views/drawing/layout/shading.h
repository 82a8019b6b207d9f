#pragma once

#include "core/debugger/target_report.h"
#include "views/drawing/layout/diagram.h"

namespace gs::views {

/// A Shading works out a colouring's figure for each operator, and gives diagrams their shades and their legend.
class Shading {
public:
    /// The noise and the fit are those of the subject's model. Each may be null.
    Shading(const Subject& subject, Colouring colouring, const Measurements* noise, const TargetReport* fit);

    void applyTo(Diagram& diagram) const;

private:
    using Figures = std::vector<std::pair<NodeId, double>>;

    Figures figuresOf(const Model& model, GraphId graph) const;
    /// A folded block has one figure for all its operators.
    double combine(double one, double other) const;
    Indexed<BoxId, Shade> shadesOf(const Diagram& diagram, const Figures& figures) const;
    Shade shadeOf(double figure) const;
    QString labelOf(double figure) const;
    Legend legendOfTypes() const;
    Legend legendOfLevels() const;
    Legend legendOfFit() const;

    Colouring _colouring;
    const Measurements* _noise;
    const TargetReport* _fit;
    Figures _before;
    Figures _after;
    /// A figure is one level darker for each of these that it reaches.
    std::array<double, 3> _thresholds{};
};

} // namespace gs::views
