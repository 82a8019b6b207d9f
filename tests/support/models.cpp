#include "tests/support/models.h"

#include "core/formats/files.h"
#include "core/formats/text/text.h"
#include "core/ops/inference.h"
#include "core/ops/schedule.h"
#include "passes/catalog.h"

#include <QDir>

namespace gs::test {

PassRegistry& registry() {
    static const std::unique_ptr<PassRegistry> builtIns = makeBuiltInRegistry();
    return *builtIns;
}

const Pass& passNamed(std::string_view name) {
    return *orFail(registry().findPass(name));
}

const Rule& ruleNamed(std::string_view name) {
    return *orFail(registry().findRule(name));
}

QString projectPath(const QString& path) {
    return QDir(GRAPHSTEP_ROOT).filePath(path);
}

QStringList filesIn(const QString& folder) {
    QStringList paths;
    for (const QFileInfo& file : QDir(projectPath(folder)).entryInfoList(QDir::Files, QDir::Name))
        paths.append(file.filePath());
    if (paths.empty())
        fail("{} has no files", folder.toStdString());
    return paths;
}

QByteArray contentsOf(const QString& path) {
    return QByteArray::fromStdString(std::string(orFail(readFile(projectPath(path).toStdString())).view()));
}

void writeFile(const QString& path, const QByteArray& contents) {
    if (QFile file(path); !file.open(QIODevice::WriteOnly) || file.write(contents) != contents.size())
        fail("{} cannot be written", path.toStdString());
}

void writeFile(const QString& path, const Bytes& contents) {
    writeFile(path, QByteArray(contents.view().data(), std::ssize(contents)));
}

Model modelOf(std::string_view text) {
    return orFail(text::parse(text));
}

Model modelAt(const QString& path) {
    return orFail(openModel(projectPath(path).toStdString())).model;
}

std::string textOf(const Model& model) {
    return std::string(bytesOf(model, Format::Text).view());
}

QString operatorsOf(const Model& model) {
    QStringList names;
    for (const NodeId id : schedule(model, model.mainGraph()))
        names.append(QString::fromStdString(operatorNameOf(model[id])));
    return names.join(' ');
}

Bytes bytesOf(const Model& model, Format format) {
    return joinPieces(orFail(writeModel(model, format)).pieces);
}

Result<Opened> reading(const Bytes& bytes, const char* name) {
    return readModel(bytes, name);
}

Model savedAndRead(const Model& model, Format format) {
    return orFail(reading(bytesOf(model, format))).model;
}

std::string faultIn(const Model& model) {
    for (const GraphId graph : model.graphs()) {
        if (schedule(model, graph).size() != model.nodesOf(graph).size())
            return "there is a cycle";
        std::map<ValueId, std::size_t> uses;
        for (const NodeId id : model.nodesOf(graph)) {
            for (const ValueId operand : model[id].operands) {
                if (operand && !model.find(operand))
                    return nameOf(model, model[id]) + " reads a tensor that is gone";
                ++uses[operand];
            }
            if (const auto problem = diagnose(model, model[id]))
                return nameOf(model, model[id]) + ": " + *problem;
        }
        for (const ValueId id : model.valuesOf(graph)) {
            const auto isTrue = [&](Use use) { return model[use.node].operands[use.operand] == id; };
            if (model.uses(id).size() != uses[id] || !std::ranges::all_of(model.uses(id), isTrue))
                return "the use list of " + model[id].name + " is wrong";
        }
    }
    return {};
}

std::vector<const Pass*> pipelineOf(const QString& names) {
    std::vector<const Pass*> pipeline;
    for (const QString& name : names.split(','))
        pipeline.push_back(&passNamed(name.toStdString()));
    return pipeline;
}

RunOptions optionsThatEnable(const Rule& rule, const Model& model) {
    RunOptions options{.allowsLoss = true};
    if (rule.calibrate)
        options.feed = drawLikelyFeed(model);
    if (std::ranges::count(registry().portsPass().rules, &rule) > 0)
        options.portTypes[""] = ElementType::Int8;
    return options;
}

Run runPasses(const Model& original, const std::vector<const Pass*>& pipeline, const RunOptions& options) {
    struct StepCollector final : RunObserver {
        void stepMade(Step step) override { steps.push_back(std::move(step)); }
        std::vector<Step> steps;
    };

    Plan plan{.options = options};
    for (const Pass* pass : pipeline)
        plan.pipeline.push_back({pass});
    StepCollector collector;
    RunResult run = drive(original, {plan}, {}, collector);
    return {std::move(run.model), std::move(collector.steps), std::move(run.passes), std::move(run.verdict)};
}

} // namespace gs::test
