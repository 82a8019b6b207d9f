#include "app/window/opener.h"

#include "app/feeding.h"
#include "app/saving.h"
#include "core/diff/bridge.h"
#include "core/diff/results.h"
#include "core/formats/files.h"
#include "passes/catalog.h"
#include "views/words.h"

#include <QSettings>
#include <QStandardPaths>

namespace gs::app {
namespace {

constexpr const char* recentKey = "recentFiles";
constexpr qsizetype mostRecent = 8;

QStringList modelFilters() {
    return {"Models (*.tflite *.lite *.circle *.gsir)", "All files (*)"};
}

QString sampleFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::CacheLocation);
}

void addFeed(Plan& plan, const LoadedFeed& feed) {
    for (const auto& [input, tensor] : feed.tensors) {
        plan.options.feed[input] = tensor;
        plan.feedFiles[input] = std::filesystem::absolute(feed.files.at(input));
    }
}

views::Comparison comparisonOf(const Model& first, const Model& second, const std::string& name,
                               const RunOptions& options) {
    static const Rule rule{.name = "compare"};
    const diff::Matching matching = diff::match(first, second);
    diff::Bridge bridge = diff::bridge(first, second, matching);
    views::Comparison comparison{{.number = StepNumber{1},
                                  .rule = &rule,
                                  .graph = first.graphs()[0],
                                  .subject = name,
                                  .patch = std::move(bridge.patch)},
                                 diff::distinctions(first, second, matching)};
    for (diff::Distinction& distinction : comparison.distinctions)
        distinction.second = distinction.second ? bridge.nodes.at(distinction.second) : NodeId();
    comparison.step.verdict =
        options.verifies
            ? diff::compareResults(first, second, matching, options.state == State::Reset ? Resets::Yes : Resets::No,
                                   options.check, options.feed)
            : Verdict::notChecked("checks are turned off");
    return comparison;
}

} // namespace

void Opener::askToOpen() {
    QFileDialog* dialog = _errands.fileDialog("Open a model", modelFilters());
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) { open(path); });
    dialog->open();
}

void Opener::open(const QString& path, const cli::Command& command) {
    _errands.begin("Opening " + fileNameOf(path), [=, this](const std::stop_token&) -> Errands::Delivery {
        Result<Opened> opened = openModel(pathOf(path));
        const Result<LoadedFeed> feed =
            opened.and_then([&](const Opened& file) { return loadFeed(file.model, command.feeds); });
        if (!feed)
            return _errands.complaint(fileNameOf(path) + " cannot be opened", feed.error());
        Plan plan = command.plan;
        addFeed(plan, *feed);
        for (const Pass* pass : plan.pipeline.empty() ? suggestedPasses(opened->model) : std::vector<const Pass*>())
            plan.pipeline.push_back({pass});
        return [=, this, file = std::make_shared<Opened>(std::move(*opened))] {
            _document.load(std::move(*file), pathOf(path), plan);
            remember(QFileInfo(path).absoluteFilePath());
            if (command.stopAfter)
                _document.seek(*command.stopAfter);
            else if (!command.plan.pipeline.empty())
                _document.advance(views::Document::Goal::FirstDifference);
            if (command.other)
                compareWith(QFile::decodeName(command.other->c_str()));
        };
    });
}

/// As a file, so that a copied command finds it.
void Opener::openSample() {
    QFile sample(":/samples/keyword_spotter.gsir");
    sample.open(QIODevice::ReadOnly);
    QDir().mkpath(sampleFolder());
    const QString path = sampleFolder() + "/keyword_spotter.gsir";
    if (const Result<void> written = saveAtomically(pathOf(path), {Bytes::from(sample.readAll().toStdString())});
        !written)
        return _errands.complaint("The sample cannot be opened", written.error())();
    open(path);
}

QStringList Opener::recent() {
    return QSettings().value(recentKey).toStringList();
}

void Opener::remember(const QString& path) {
    if (QFileInfo(path).path() == sampleFolder())
        return;
    QStringList paths = QStringList(path) + recent();
    paths.removeDuplicates();
    QSettings().setValue(recentKey, paths.mid(0, mostRecent));
    _errands.startDialogsIn(QFileInfo(path).path());
}

void Opener::askToCompare() {
    QFileDialog* dialog = _errands.fileDialog("Compare " + _document.name() + " with", modelFilters());
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, &Opener::compareWith);
    dialog->open();
}

void Opener::compareWith(const QString& path) {
    _errands.begin(
        "Comparing with " + fileNameOf(path),
        [=, this, first = _document.original(),
         options = _document.plan().options](const std::stop_token& stop) mutable -> Errands::Delivery {
            const Result<Opened> second = openModel(pathOf(path));
            if (!second)
                return _errands.complaint(fileNameOf(path) + " cannot be opened", second.error());
            options.check.budget.stop = stop;
            return
                [=, this, comparison = comparisonOf(*first, second->model, pathOf(path).filename().string(), options)] {
                    _document.showComparison(comparison, "Compared with " + fileNameOf(path));
                };
        });
}

void Opener::askForInputData() {
    QFileDialog* dialog = _errands.fileDialog("Load input data", {"NumPy arrays (*.npy)"});
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this, &Opener::loadInputData);
    dialog->open();
}

void Opener::loadInputData(const QStringList& paths) {
    _errands.begin("Loading input data",
                   [=, this, model = _document.original()](const std::stop_token&) -> Errands::Delivery {
                       std::vector<std::filesystem::path> files(static_cast<std::size_t>(paths.size()));
                       std::ranges::transform(paths, files.begin(), pathOf);
                       const Result<LoadedFeed> feed = matchFeed(*model, files);
                       if (!feed)
                           return _errands.complaint("The input data cannot be used", feed.error());
                       return [=, this] {
                           Plan plan = _document.plan();
                           addFeed(plan, *feed);
                           _document.changePlan(plan, "With " + fileNameOf(paths.value(0)));
                           Q_EMIT _errands.told("The checks now use your data for " +
                                                views::qt(counted(plan.options.feed.size(), "input")) + '.');
                       };
                   });
}

} // namespace gs::app
