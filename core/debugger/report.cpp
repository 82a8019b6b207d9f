#include "core/debugger/report.h"

#include "core/debugger/json_text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace gs {
namespace {

using Json = nlohmann::json;

constexpr int reportVersion = 1;

Json tensorEntry(const TensorLoss& tensor) {
    Json entry{
        {"name", tensor.name}, {"operator", tensor.operatorName}, {"snr_db", tensor.snr}, {"drop_db", tensor.drop}};
    if (tensor.alone)
        entry["alone_snr_db"] = *tensor.alone;
    if (!tensor.cause.empty())
        entry["cause"] = tensor.cause;
    return entry;
}

void addMeasurements(Json& object, const Measurements& measurements) {
    object["data"] = {{"files", measurements.files}, {"samples", measurements.samples}};
    if (!measurements.labels.empty())
        object["data"]["labels"] = measurements.labels;
    if (const std::optional<TopOne>& counts = measurements.topOne) {
        const auto shareOf = [&](std::size_t count) {
            return static_cast<double>(count) / static_cast<double>(std::max<std::size_t>(counts->rows, 1));
        };
        object["top1"] = {{"rows", counts->rows}, {"same", shareOf(counts->same)}};
        if (counts->hasLabels)
            object["top1"].update({{"before", shareOf(counts->rightBefore)}, {"after", shareOf(counts->rightAfter)}});
    }
    object["tensors"] = Json::array();
    for (const TensorLoss& tensor : measurements.tensors)
        object["tensors"].push_back(tensorEntry(tensor));
}

Json withVerdict(Json object, const Verdict& verdict) {
    object["verdict"] = "not-checked";
    if (verdict.isChecked()) {
        object["verdict"] = verdict.holds() ? "agrees" : "differs";
        if (verdict.approximates())
            object["verdict"] = "approximates";
        object["error"] = verdict.error;
    }
    // Programs know three verdicts, so they learn from this field that no numbers were compared.
    if (verdict.kind == Verdict::Kind::Same)
        object["compared"] = false;
    if (!verdict.agrees() && !(verdict.approximates() && verdict.reason.empty()))
        object["reason"] = verdict.reason;
    if (verdict.kind == Verdict::Kind::Agrees && !verdict.reason.empty())
        object["exception"] = verdict.reason;
    if (verdict.snr)
        object["snr_db"] = *verdict.snr;
    if (verdict.measurements)
        addMeasurements(object, *verdict.measurements);
    return object;
}

Json costsEntry(const Costs& costs) {
    Json amounts{{"lower_bound", costs.isLowerBound}};
    for (const CostKind& kind : costKinds)
        amounts[std::string(kind.key)] = costs.*kind.amount;
    return amounts;
}

Json costsEntry(const Costs& before, const Costs& after) {
    return {{"before", costsEntry(before)}, {"after", costsEntry(after)}};
}

Json passEntry(const PassResult& pass) {
    constexpr std::array endings{"nothing-left", "stopped", "step-budget", "growth-budget", "cancelled", "refused"};
    Json entry{{"pass", pass.name()},
               {"steps", pass.steps},
               {"ending", endings[static_cast<std::size_t>(pass.ending)]},
               {"costs", costsEntry(pass.before, pass.after)}};
    if (!pass.bugs.empty())
        entry["bugs"] = pass.bugs;
    if (!pass.warnings.empty())
        entry["warnings"] = pass.warnings;
    return entry;
}

Json targetEntry(const TargetReport& report) {
    const auto whole = [](double bytes) { return std::llround(std::min(bytes, 1e18)); };
    Json entry{{"name", report.target->name},
               {"fits", report.fits()},
               {"arena_bytes", whole(report.arena.usedBytes())},
               {"activation_bytes", whole(report.arena.plannedBytes)},
               {"needed_bytes", whole(report.arena.neededBytes())},
               {"problems", Json::array()}};
    for (const TargetProblem& problem : report.problems)
        entry["problems"].push_back({{"operator", problem.operatorName},
                                     {"node", problem.nodeName},
                                     {"reason", problem.reason},
                                     {"remedy", withFlagFor(problem.remedy, problem.advice)}});
    return entry;
}

Json emptyReport(std::initializer_list<const char*> lists) {
    Json report{{"version", reportVersion}, {"graphstep", GRAPHSTEP_VERSION}};
    for (const char* list : lists)
        report[list] = Json::array();
    return report;
}

} // namespace

OperatorCounts countOperators(const Model& model) {
    OperatorCounts counts;
    for (const GraphId graph : model.graphs())
        for (const NodeId id : model.nodesOf(graph))
            ++counts[operatorNameOf(model[id])];
    return counts;
}

std::string toJson(const RunReport& report) {
    Json json = emptyReport({"passes", "steps", "skipped", "misses", "forbidden"});
    for (const Step& step : report.steps) {
        Json entry{
            {"number", toCount(step.number)}, {"pass", step.passName()}, {"rule", step.name()}, {"node", step.subject}};
        if (step.isSkipped)
            json["skipped"].push_back(std::move(entry));
        else
            json["steps"].push_back(withVerdict(std::move(entry), step.verdict));
    }
    for (const PassResult& pass : report.passes) {
        json["passes"].push_back(passEntry(pass));
        for (const Missed& miss : pass.misses)
            json["misses"].push_back({{"pass", pass.name()},
                                      {"rule", miss.rule->name},
                                      {"node", miss.node},
                                      {"culprit", miss.culpritName},
                                      {"reason", withFlagFor(miss.remedy, miss.reason)}});
    }
    for (const ForbiddenPlace& place : report.forbidden)
        json["forbidden"].push_back({{"operator", place.operatorName}, {"node", place.node}, {"reason", place.reason}});
    if (report.target)
        json["target"] = targetEntry(*report.target);
    json["costs"] = costsEntry(report.costsBefore, report.costsAfter);
    json["state"] = report.state ? Json(toString(*report.state)) : Json();
    json["operators"] = {{"before", report.operatorsBefore}, {"after", report.operatorsAfter}};
    return formatJson(withVerdict(std::move(json), report.verdict));
}

std::size_t DiffReport::countDifferences() const {
    const auto notes = std::ranges::count(distinctions, diff::Distinction::Kind::Note, &diff::Distinction::kind);
    return distinctions.size() - static_cast<std::size_t>(notes);
}

std::string toJson(const DiffReport& report) {
    Json json = emptyReport({"differences"});
    json["same"] = report.isSame();
    for (const diff::Distinction& one : report.distinctions)
        json["differences"].push_back({{"kind", toString(one.kind)}, {"subject", one.subject}, {"detail", one.detail}});
    return formatJson(withVerdict(std::move(json), report.verdict));
}

} // namespace gs
