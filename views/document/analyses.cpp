#include "views/document/analyses.h"

#include "core/debugger/colouring.h"
#include "core/debugger/workspace/workspace_file.h"
#include "core/target/target_file.h"
#include "core/verify/model_check.h"

namespace gs::views {

Analyses::Analyses(Document& document)
    : _document(document), _noise([this] {
          Q_EMIT noiseMeasured();
          Q_EMIT finished();
      }),
      _profile([this] { Q_EMIT finished(); }), _outlook([this] { Q_EMIT finished(); }),
      _operatorCosts([this] { Q_EMIT finished(); }), _fit([this] {
          Q_EMIT fitChanged();
          Q_EMIT finished();
      }),
      _arena([this] { Q_EMIT finished(); }) {
    connect(&document, &Document::moved, this, [this] {
        _noise.forget();
        _profile.forget();
        _outlook.forget();
        _operatorCosts.forget();
        _arena.forget();
        judgeFit();
    });
}

bool Analyses::isWorking() const {
    return _noise.isWorking() || _profile.isWorking() || _outlook.isWorking() || _operatorCosts.isWorking() ||
           _fit.isWorking() || _arena.isWorking();
}

Provenance Analyses::provenance() const {
    return _document.currentStep() ? Provenance::Rewritten : Provenance::AsOpened;
}

void Analyses::judgeFit() {
    const bool wasKnown = fit() != nullptr;
    _fit.forget();
    if (wasKnown)
        Q_EMIT fitChanged();
    if (!_document.plan().options.target)
        return;
    _fit.get({}, [this] {
        return [model = _document.snapshot(), from = provenance(), &registry = _document.registry(),
                settings = _document.plan().options.ruleSettings()](const std::stop_token& /*stop*/) {
            return Result<Shared<TargetReport>>(share(reportOnTarget(*model, from, registry, settings)));
        };
    });
}

const Target& Analyses::arenaTarget() const {
    const ChosenTarget& chosen = _document.plan().options.target;
    return chosen ? *chosen : microTarget();
}

const Result<Arena>* Analyses::arena() {
    return _arena.get({}, [this] {
        return [model = _document.snapshot(), from = provenance(),
                target = arenaTarget()](const std::stop_token& /*stop*/) {
            return Result<Arena>(planArena(withStoredShapes(*model, Format::TFLite, from), target));
        };
    });
}

Shared<Measurements> Analyses::noiseOfVerdict() const {
    if (const Comparison* comparison = _document.comparison())
        return comparison->verdict.measurements;
    const std::optional<Verdict>& verdict = _document.branch().verdict;
    return verdict && _document.isAtEnd() ? verdict->measurements : nullptr;
}

Shared<Measurements> Analyses::knownNoise() const {
    if (Shared<Measurements> measured = noiseOfVerdict())
        return measured;
    return _noise.known() ? _noise.known()->value_or(nullptr) : nullptr;
}

const Result<Shared<Measurements>>* Analyses::noise() {
    using Noise = Result<Shared<Measurements>>;
    return _noise.get({}, [this]() -> decltype(_noise)::Work {
        std::optional<Noise> settled;
        if (const Shared<Measurements> measured = noiseOfVerdict())
            settled = measured;
        else if (const Comparison* comparison = _document.comparison())
            settled = comparison->verdict.holds() ? error("the two models give the same")
                                                  : error("{}", comparison->verdict.reason);
        else if (!_document.currentStep())
            settled = error("make a step first, or compare with another model");
        return [settled, original = _document.original(), model = _document.snapshot(),
                options = _document.plan().options](const std::stop_token& stop) mutable {
            options.budget.stop = stop;
            return settled ? *settled : measureNoise(*original, *model, options);
        };
    });
}

const Result<TensorProfile>* Analyses::profileOf(ValueId tensor, Side side) {
    return _profile.get({tensor, side}, [&] {
        return
            [tensor, original = _document.original(), after = _document.snapshot(), options = _document.plan().options,
             undone = side == Side::Before ? _document.shownPatch() : Patch()](const std::stop_token& stop) {
                Model model = *after;
                model.revert(undone);
                return profileTensor(model, tensor, *original, options.workloadFor(*original, {}),
                                     budgetFor(model, {.stop = stop}));
            };
    });
}

const Result<Outlook>* Analyses::outlook() {
    return _outlook.get({}, [this] {
        const bool isOriginalFile =
            !info(_document.source().format).write && !workspace::hasWorkspaceSuffix(_document.file());
        return [original = _document.original(), model = _document.snapshot(), format = _document.exportFormat(),
                file = isOriginalFile ? _document.file() : std::filesystem::path()](const std::stop_token& /*stop*/) {
            Outlook found = outlookOf(*original, *model, format);
            // In a format that Graphstep does not write, only the file knows its size.
            std::error_code failure;
            if (const std::uintmax_t size = std::filesystem::file_size(file, failure); !failure)
                found.originalBytes = size;
            return Result<Outlook>(std::move(found));
        };
    });
}

const Result<std::vector<OperatorCosts>>* Analyses::operatorCosts() {
    return _operatorCosts.get(_document.shownGraph(), [this] {
        return [model = _document.snapshot(), graph = _document.shownGraph()](const std::stop_token& /*stop*/) {
            return Result<std::vector<OperatorCosts>>(operatorCostsOf(*model, graph));
        };
    });
}

} // namespace gs::views
