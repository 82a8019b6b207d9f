#pragma once

#include "core/debugger/outlook.h"
#include "core/debugger/target_report.h"
#include "core/verify/tensor_profile.h"
#include "views/document/document.h"
#include "views/document/lazy_result.h"

namespace gs::views {

/// Analyses are figures on the model at the cursor that take a while. Each is worked out when a panel first asks for
/// it, and is null until `finished` is emitted.
class Analyses : public QObject {
    Q_OBJECT

public:
    explicit Analyses(Document& document);

    Document& document() const { return _document; }
    bool isWorking() const;

    /// The noise is against the original, or against the first model of a comparison.
    const Result<Shared<Measurements>>* noise();
    /// This starts no work, and is null if nothing has been measured.
    Shared<Measurements> knownNoise() const;
    const Result<TensorProfile>* profileOf(ValueId tensor, Side side);
    const Result<Outlook>* outlook();
    /// The operators are those of the graph that is shown.
    const Result<std::vector<OperatorCosts>>* operatorCosts();
    /// This is always worked out if a target is chosen. It is null until `fitChanged` is emitted.
    Shared<TargetReport> fit() const { return _fit.known() ? _fit.known()->value_or(nullptr) : nullptr; }
    const Result<Arena>* arena();
    /// The arena is planned for the chosen target, or else for TFLite Micro.
    const Target& arenaTarget() const;

Q_SIGNALS:
    void finished();
    void noiseMeasured();
    void fitChanged();

private:
    /// Measurements are of a whole model, and so belong to a comparison or to the end of a run.
    Shared<Measurements> noiseOfVerdict() const;
    void judgeFit();
    Provenance provenance() const;

    Document& _document;
    LazyResult<std::monostate, Shared<Measurements>> _noise;
    LazyResult<std::pair<ValueId, Side>, TensorProfile> _profile;
    LazyResult<std::monostate, Outlook> _outlook;
    LazyResult<GraphId, std::vector<OperatorCosts>> _operatorCosts;
    LazyResult<std::monostate, Shared<TargetReport>> _fit;
    LazyResult<std::monostate, Arena> _arena;
};

} // namespace gs::views
