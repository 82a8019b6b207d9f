#include "app/cli/outcome.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace gs::cli {
namespace {

constexpr int reportVersion = 1;

QString json(std::string_view text) {
    return QString::fromUtf8(text);
}

QJsonObject json(const OperatorCounts& counts) {
    QJsonObject object;
    for (const auto& [name, count] : counts)
        object[json(name)] = static_cast<qint64>(count);
    return object;
}

QJsonObject withVerdict(QJsonObject object, const Verdict& verdict) {
    object["verdict"] = json(toString(verdict.kind));
    if (verdict.kind != Verdict::Kind::NotChecked)
        object["error"] = verdict.error;
    if (!verdict.agrees())
        object["reason"] = json(verdict.reason);
    return object;
}

QJsonObject json(const Costs& before, const Costs& after) {
    const auto object = [](const Costs& costs) {
        QJsonObject amounts{{"lower_bound", costs.isLowerBound}};
        for (const CostKind& kind : costKinds)
            amounts[json(kind.key)] = costs.*kind.amount;
        return amounts;
    };
    return {{"before", object(before)}, {"after", object(after)}};
}

QString json(Ending ending) {
    constexpr std::array names{"nothing-left", "stopped", "step-budget", "growth-budget", "cancelled", "refused"};
    return names[static_cast<std::size_t>(ending)];
}

} // namespace

std::string reportOf(const RunOutcome& outcome) {
    QJsonArray steps;
    QJsonArray skipped;
    for (const Step& step : outcome.steps) {
        const QJsonObject entry{{"number", static_cast<qint64>(step.number)},
                                {"pass", json(step.pass->name)},
                                {"rule", json(step.rule->name)},
                                {"node", json(step.subject)}};
        (step.isSkipped ? skipped : steps).append(step.isSkipped ? entry : withVerdict(entry, step.verdict));
    }
    QJsonArray passes;
    QJsonArray misses;
    for (const PassResult& pass : outcome.passes) {
        passes.append(QJsonObject{{"pass", json(pass.pass->name)},
                                  {"steps", static_cast<qint64>(pass.steps)},
                                  {"ending", json(pass.ending)},
                                  {"costs", json(pass.before, pass.after)}});
        for (const Missed& miss : pass.misses)
            misses.append(QJsonObject{{"pass", json(pass.pass->name)},
                                      {"rule", json(miss.rule->name)},
                                      {"node", json(miss.node)},
                                      {"culprit", json(miss.culpritName)},
                                      {"reason", json(miss.reason)}});
    }
    QJsonArray forbidden;
    for (const ForbiddenPlace& place : outcome.forbidden)
        forbidden.append(QJsonObject{
            {"operator", json(place.operatorName)}, {"node", json(place.node)}, {"reason", json(place.reason)}});
    const QJsonObject report{
        {"version", reportVersion},
        {"graphstep", GRAPHSTEP_VERSION},
        {"passes", passes},
        {"steps", steps},
        {"skipped", skipped},
        {"misses", misses},
        {"forbidden", forbidden},
        {"costs", json(outcome.costsBefore, outcome.costsAfter)},
        {"state", outcome.state ? QJsonValue(json(toString(*outcome.state))) : QJsonValue()},
        {"operators", QJsonObject{{"before", json(outcome.operatorsBefore)}, {"after", json(outcome.operatorsAfter)}}},
    };
    return QJsonDocument(withVerdict(report, outcome.verdict)).toJson().toStdString();
}

std::string reportOf(std::span<const diff::Distinction> distinctions, const Verdict& verdict, bool isSame) {
    QJsonArray differences;
    for (const diff::Distinction& one : distinctions)
        differences.append(QJsonObject{
            {"kind", json(toString(one.kind))}, {"subject", json(one.subject)}, {"detail", json(one.detail)}});
    const QJsonObject report{
        {"version", reportVersion}, {"graphstep", GRAPHSTEP_VERSION}, {"same", isSame}, {"differences", differences}};
    return QJsonDocument(withVerdict(report, verdict)).toJson().toStdString();
}

} // namespace gs::cli
