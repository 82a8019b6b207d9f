#include "app/window/opener.h"

#include "app/cli/comparing.h"
#include "app/cli/itinerary.h"
#include "app/feeding.h"
#include "app/saving.h"
#include "app/workspace/workspace_file.h"
#include "core/diff/bridge.h"
#include "core/formats/files.h"
#include "core/formats/npy.h"
#include "passes/catalog.h"
#include "views/canvas/editing/questions.h"
#include "views/drawing/words.h"

#include <QSettings>
#include <QStandardPaths>

namespace gs::app {
namespace {

constexpr const char* recentKey = "recentFiles";
constexpr qsizetype mostRecent = 8;

QStringList modelFilters() {
    return {"Models and workspaces (*.tflite *.lite *.circle *.pb *.pbtxt *.gsir *.graphstep)", "All files (*)"};
}

QString sampleFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::CacheLocation);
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
    comparison.step.verdict = cli::verdictOnBoth(first, second, matching, options);
    return comparison;
}

/// A workspace that the command adds nothing to stays as it was saved.
Result<views::Workspace> prepared(views::Workspace opened, const cli::Command& command) {
    const bool isModel = !workspace::isNamedSo(*command.model);
    if (!isModel && command.plan == Plan() && command.ports.empty() && command.feeds.empty())
        return opened;
    GS_TRY(itinerary, cli::itineraryOf(command, opened));
    if (isModel && command.plan.pipeline.empty())
        for (const Pass* pass : suggestedPasses(*opened.original))
            itinerary.plan.pipeline.push_back({pass});
    views::Branch branch{"As opened", itinerary.plan};
    const views::Branch& saved = opened.branches[opened.place.branch];
    branch.line.assign(saved.line.begin(), saved.line.begin() + std::ssize(itinerary.recorded));
    for (const std::size_t steps : itinerary.recordedPerEntry)
        branch.results.push_back({branch.plan.pipeline[branch.results.size()].pass, steps});
    opened.branches.resize(isModel ? 0 : opened.branches.size());
    opened.place = {opened.branches.size(), StepNumber{branch.line.size()}};
    opened.branches.push_back(std::move(branch));
    return opened;
}

} // namespace

Opener::Opener(views::Editing& editing, FileTasks& fileTasks, WorkspaceSaver& saver)
    : _editing(editing), _document(editing.diagramModel().document()), _fileTasks(fileTasks), _saver(saver) {
    connect(&saver, &WorkspaceSaver::savedAs, this, &Opener::remember);
    connect(&editing, &views::Editing::valuesFileWanted, this, &Opener::askForValues);
}

void Opener::askToOpen() {
    QFileDialog* dialog = _fileTasks.fileDialog("Open a model", modelFilters());
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) { open(path); });
    dialog->open();
}

void Opener::open(const QString& path, const cli::Command& command) {
    cli::Command forPath = command;
    forPath.model = pathOf(path);
    _saver.confirmLeaving([this, path, forPath] { load(path, forPath); });
}

void Opener::load(const QString& path, const cli::Command& command) {
    _fileTasks.begin("Opening " + fileNameOf(path), [=, this](const std::stop_token&) -> FileTasks::Delivery {
        Result<views::Workspace> opened = workspace::open(pathOf(path)).and_then([&](views::Workspace&& file) {
            return prepared(std::move(file), command);
        });
        if (!opened)
            return _fileTasks.complaint(fileNameOf(path) + " cannot be opened", opened.error());
        return [=, this, ready = share(std::move(*opened))] { show(*ready, path, command); };
    });
}

void Opener::show(const views::Workspace& opened, const QString& path, const cli::Command& command) {
    _document.load(opened, pathOf(path));
    remember(QFileInfo(path).absoluteFilePath());
    if (opened.viewpoint)
        _editing.diagramModel().restore(*opened.viewpoint);
    // Edits that came along from the window before are in no file.
    if (command.plan.hasEdits())
        _saver.markUnsaved();
    if (command.stopAfter)
        _document.seek(*command.stopAfter);
    else if (!command.plan.pipeline.empty() || !command.ports.empty())
        _document.advance(views::Document::Goal::FirstDifference);
    else if (opened.format == Format::GraphDef && !workspace::isNamedSo(pathOf(path)) && !command.other)
        views::askForUnknownShapes(_editing);
    if (command.other)
        compareWith(QFile::decodeName(command.other->c_str()));
}

/// As a file, so that a copied command finds it.
void Opener::openSample() {
    QFile sample(":/samples/keyword_spotter.gsir");
    sample.open(QIODevice::ReadOnly);
    QDir().mkpath(sampleFolder());
    const QString path = sampleFolder() + "/keyword_spotter.gsir";
    if (const Result<void> written = saveAtomically(pathOf(path), {Bytes::from(sample.readAll().toStdString())});
        !written)
        return _fileTasks.complaint("The sample cannot be opened", written.error())();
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
    _fileTasks.startDialogsIn(QFileInfo(path).path());
}

void Opener::askToCompare() {
    QFileDialog* dialog = _fileTasks.fileDialog("Compare " + _document.name() + " with", modelFilters());
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, &Opener::compareWith);
    dialog->open();
}

void Opener::compareWith(const QString& path) {
    _fileTasks.begin(
        "Comparing with " + fileNameOf(path),
        [=, this, first = _document.original(),
         options = _document.plan().options](const std::stop_token& stop) mutable -> FileTasks::Delivery {
            const Result<Model> second = workspace::openModelIn(pathOf(path));
            if (!second)
                return _fileTasks.complaint(fileNameOf(path) + " cannot be opened", second.error());
            options.check.budget.stop = stop;
            return [=, this, comparison = comparisonOf(*first, *second, pathOf(path).filename().string(), options)] {
                _document.showComparison(comparison, "Compared with " + fileNameOf(path));
            };
        });
}

void Opener::askForInputData() {
    QFileDialog* dialog = _fileTasks.fileDialog("Load input data", {"NumPy arrays (*.npy)"});
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this, &Opener::loadInputData);
    dialog->open();
}

void Opener::loadInputData(const QStringList& paths) {
    _fileTasks.begin("Loading input data",
                     [=, this, model = _document.snapshot()](const std::stop_token&) -> FileTasks::Delivery {
                         std::vector<std::filesystem::path> files(static_cast<std::size_t>(paths.size()));
                         std::ranges::transform(paths, files.begin(), pathOf);
                         const Result<LoadedFeed> feed = matchFeed(*model, files);
                         if (!feed)
                             return _fileTasks.complaint("The input data cannot be used", feed.error());
                         return [=, this] {
                             Plan plan = _document.plan();
                             addFeed(plan, *feed);
                             _document.changePlan(plan, "With " + fileNameOf(paths.value(0)));
                             Q_EMIT _fileTasks.told("The checks now use your data for " +
                                                    views::qt(formatCount(plan.options.feed.size(), "input")) + '.');
                         };
                     });
}

void Opener::askForValues(ValueId constant) {
    QFileDialog* dialog = _fileTasks.fileDialog("Load the constant’s values", {"NumPy arrays (*.npy)"});
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(&_document, &views::Document::moved, dialog, &QFileDialog::close);
    connect(dialog, &QFileDialog::fileSelected, this, [this, constant](const QString& path) {
        _fileTasks.begin("Loading " + fileNameOf(path),
                         [=, this, model = _document.snapshot()](const std::stop_token&) -> FileTasks::Delivery {
                             const Result<Edit> made =
                                 readFile(pathOf(path)).and_then(npy::read).and_then([&](const npy::Array& array) {
                                     return edit::setValues(*model, constant, array.type, array.data);
                                 });
                             return [=, this] {
                                 const bool isCurrent = _editing.isPossible() && _document.snapshot() == model;
                                 if (const Result<void> taken =
                                         _editing.make(isCurrent ? made : error("the model has changed meanwhile"));
                                     !taken)
                                     _fileTasks.complaint(fileNameOf(path) + " was not loaded",
                                                          {views::sentence(taken.error().message).toStdString()})();
                             };
                         });
    });
    dialog->open();
}

} // namespace gs::app
