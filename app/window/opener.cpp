#include "app/window/opener.h"

#include "core/debugger/feeding.h"
#include "core/debugger/workspace/workspace_file.h"
#include "core/formats/files.h"
#include "core/formats/npy.h"
#include "views/canvas/editing/questions.h"
#include "views/drawing/words.h"

#include <QSettings>
#include <QStandardPaths>

namespace gs::app {
namespace {

using Outcome = Result<FileTasks::Delivery>;

constexpr const char* recentKey = "recentFiles";
constexpr qsizetype mostRecent = 8;
constexpr const char* arrayFilter = "NumPy arrays (*.npy)";

QString sampleFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::CacheLocation);
}

/// A sample becomes a file, so that a copied command finds it.
Result<QString> unpackSample(const QString& name) {
    QFile sample(":/samples/" + name);
    sample.open(QIODevice::ReadOnly);
    QDir().mkpath(sampleFolder());
    QString path = sampleFolder() + '/' + name;
    GS_CHECK(saveAtomically(pathOf(path), {Bytes::from(sample.readAll().toStdString())}));
    return path;
}

} // namespace

Opener::Opener(views::Editing& editing, Dialogs& dialogs, FileTasks& fileTasks, WorkspaceSaver& saver)
    : _editing(editing), _document(editing.diagramModel().document()), _dialogs(dialogs), _fileTasks(fileTasks),
      _saver(saver) {
    connect(&saver, &WorkspaceSaver::savedAs, this, &Opener::remember);
    connect(&editing, &views::Editing::valuesFileWanted, this, &Opener::askForValues);
    connect(&editing, &views::Editing::inputDataWanted, this, &Opener::askForInputData);
}

void Opener::askToOpen() {
    QFileDialog* dialog = _dialogs.modelOpenDialog("Open a model");
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) { openBeside(path); });
    dialog->open();
}

void Opener::openFile(const std::filesystem::path& path, const OpenRequest& request) {
    _saver.confirmLeaving([this, path, request] { load(path, request, Destination::ThisWindow); });
}

void Opener::load(const std::filesystem::path& path, const OpenRequest& request, Destination destination) {
    const auto work = [=, this](const std::stop_token& /*stop*/) -> Outcome {
        GS_TRY(opened, openForRequest(path, request.run, _document.registry()));
        return [=, this, ready = share(std::move(opened))] {
            if (destination == Destination::ThisWindow)
                show(*ready, path, request);
            else
                Q_EMIT anotherWindowWanted([&](Opener& other) { other.show(*ready, path, request); });
        };
    };
    _fileTasks.add({FileTasks::Effect::Reads, "Opening " + fileNameOf(qtPath(path)),
                    fileNameOf(qtPath(path)) + " cannot be opened", work});
}

void Opener::show(const Workspace& opened, const std::filesystem::path& path, const OpenRequest& request) {
    const RunRequest& run = request.run;
    _document.open(opened, path);
    if (pathOf(qtPath(path)) == path)
        remember(qtPath(path));
    if (opened.viewpoint)
        _editing.diagramModel().restore(*opened.viewpoint);
    if (request.colouring || run.plan.options.target)
        _editing.diagramModel().setColouring(request.colouring.value_or(Colouring::Target));
    // Edits that came along from the model before are in no file.
    if (run.plan.hasEdits())
        _saver.markUnsaved();

    const bool mayLackShapes = info(opened.format).mayLackShapes && !workspace::hasWorkspaceSuffix(path);
    if (run.stopAfter)
        _document.seek(*run.stopAfter);
    else if (!run.plan.pipeline.empty() || !run.ports.empty())
        _document.advance(Goal::FirstDifference);
    else if (!opened.viewpoint && _document.currentStep() && _document.isAtEnd())
        _document.showResult();
    else if (mayLackShapes && !request.comparedFile)
        views::askForUnknownShapes(_editing);
    if (request.comparedFile)
        compareWithFile(*request.comparedFile);
}

void Opener::openBeside(const QString& path, const OpenRequest& request) {
    if (!_document.isLoaded() || _document.isForStudy() || _document.file() == pathOf(path))
        open(path, request);
    else
        load(pathOf(path), request, Destination::NewWindow);
}

void Opener::reopen(const QString& path, const RunRequest& run) {
    open(path, {.run = run, .colouring = _editing.diagramModel().colouring()});
}

void Opener::openSample(const views::Sample& sample) {
    const Result<void> opened = capture([&] {
        OpenRequest request;
        if (*sample.comparedFile)
            request.comparedFile = pathOf(orFail(unpackSample(sample.comparedFile)));
        if (*sample.dataFile)
            request.run.feeds = {pathOf(orFail(unpackSample(sample.dataFile))).string()};
        for (const QString& name : QString(sample.passes).split(',', Qt::SkipEmptyParts))
            request.run.plan.pipeline.push_back({orFail(_document.registry().findPass(name.toStdString()))});
        openBeside(orFail(unpackSample(sample.file)), request);
    });
    if (!opened)
        _dialogs.complain("The sample cannot be opened", opened.error());
}

QStringList Opener::recentFiles() {
    return QSettings().value(recentKey).toStringList();
}

void Opener::remember(const QString& path) {
    if (QFileInfo(path).path() == sampleFolder())
        return;
    QStringList paths = QStringList(path) + recentFiles();
    paths.removeDuplicates();
    QSettings().setValue(recentKey, paths.mid(0, mostRecent));
    _dialogs.startIn(QFileInfo(path).path());
}

FileTasks::Delivery Opener::ifStillOpen(const Shared<Model>& original, FileTasks::Delivery deliver) {
    return [this, original, deliver = std::move(deliver)] {
        if (_document.original() == original)
            deliver();
        else
            Q_EMIT _fileTasks.told("A file was not used, since another model was opened meanwhile.");
    };
}

void Opener::askToCompare() {
    QFileDialog* dialog = _dialogs.modelOpenDialog("Compare " + _document.name() + " with");
    connect(dialog, &QFileDialog::fileSelected, this, &Opener::compareWith);
    dialog->open();
}

void Opener::compareWithFile(const std::filesystem::path& path) {
    _comparedFile = path;
    const auto work = [this, path, first = _document.original(),
                       options = _document.plan().options](const std::stop_token& stop) -> Outcome {
        GS_TRY(opened, workspace::open(path, _document.registry()));
        const Model second = opened.modelAtCursor();
        RunOptions stoppable = options;
        stoppable.budget.stop = stop;
        const Comparer comparer(*first, second);
        Comparison comparison = comparer.makeComparison(
            path.filename().string(), comparer.compareResults(stoppable, _fileTasks.progressOf(stop)));
        return ifStillOpen(first, [this, ready = std::move(comparison)] { _document.addComparison(ready); });
    };
    _fileTasks.add({FileTasks::Effect::Reads, "Comparing with " + fileNameOf(qtPath(path)),
                    fileNameOf(qtPath(path)) + " cannot be opened", work});
}

void Opener::askForInputData() {
    QFileDialog* dialog = _dialogs.openDialog("Load input data", {"NumPy arrays (*.npy *.npz)"});
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this, &Opener::loadInputData);
    dialog->open();
}

void Opener::askForDataFolder() {
    QFileDialog* dialog = _dialogs.openDialog("Load a folder of samples", {});
    dialog->setFileMode(QFileDialog::Directory);
    // While a path is typed, Qt's dialog also selects the folders on its way. The last one is meant.
    connect(dialog, &QFileDialog::filesSelected, this,
            [this](const QStringList& folders) { loadInputData({folders.last()}); });
    dialog->open();
}

void Opener::loadInputData(const QStringList& paths) {
    // In a comparison, the data is for the first model.
    const Shared<Model> model = _document.comparison() ? _document.original() : _document.snapshot();
    const auto work = [this, paths, model, original = _document.original()](const std::stop_token& stop) -> Outcome {
        std::vector<std::filesystem::path> files;
        std::ranges::transform(paths, std::back_inserter(files), pathOf);
        GS_TRY(feed, matchFeed(*model, files, stop));
        return ifStillOpen(original,
                           std::bind_front(&Opener::useData, this, feed, "With " + fileNameOf(paths.value(0))));
    };
    _fileTasks.add({FileTasks::Effect::Reads, "Loading input data", "The input data cannot be used", work});
}

void Opener::askForLabels() {
    QFileDialog* dialog = _dialogs.openDialog("Load the class of each sample", {arrayFilter});
    connect(dialog, &QFileDialog::fileSelected, this, &Opener::loadLabels);
    dialog->open();
}

void Opener::loadLabels(const QString& path) {
    useData({.files = {.labels = pathOf(path)}}, "With " + fileNameOf(path));
}

void Opener::useData(const LoadedFeed& feed, const QString& label) {
    Plan plan = _document.plan();
    if (const Result<void> added = addFeed(plan.options, *_document.original(), feed); !added)
        return _dialogs.complain("The labels cannot be used", added.error());
    const Comparison* shown = _document.comparison();
    const bool comparesAgain = shown && shown->otherName == _comparedFile.filename();
    const bool wasAtResult = _document.showsResult();
    _document.changePlan(std::move(plan), label.toStdString());
    if (wasAtResult)
        _document.showResult();
    if (comparesAgain)
        compareWithFile(_comparedFile);
    if (!feed.notices.empty())
        _dialogs.messageBox("How the data is read", views::qt(fmt::format("{}", fmt::join(feed.notices, "\n\n"))))
            ->open();
    if (feed.samples > 0)
        Q_EMIT _fileTasks.told(
            views::qt(fmt::format("The checks now use your data: {} for {}.", formatCount(feed.samples, "sample"),
                                  formatCount(feed.tensors.size(), "input"))));
}

void Opener::askForValues(ValueId constant) {
    QFileDialog* dialog = _dialogs.openDialog("Load the constant’s values", {arrayFilter});
    connect(&_document, &views::Document::moved, dialog, &QFileDialog::close);
    connect(dialog, &QFileDialog::fileSelected, this, std::bind_front(&Opener::loadValues, this, constant));
    dialog->open();
}

void Opener::loadValues(ValueId constant, const QString& path) {
    const QString headline = fileNameOf(path) + " was not loaded";
    const Shared<Model> model = _document.snapshot();
    const auto use = [=, this](const Result<Edit>& edit) {
        const bool isCurrent = _editing.isPossible() && _document.snapshot() == model;
        const Result<void> made = _editing.make(isCurrent ? edit : error("the model has changed meanwhile"));
        if (!made)
            _dialogs.complain(headline, {views::sentence(made.error().message).toStdString()});
    };
    const auto work = [=](const std::stop_token& /*stop*/) -> Outcome {
        const auto toEdit = [&](const npy::Array& array) {
            return edit::setValues(*model, constant, array.type, array.data);
        };
        return std::bind_front(use, readFile(pathOf(path)).and_then(npy::read).and_then(toEdit));
    };
    _fileTasks.add({FileTasks::Effect::Reads, "Loading " + fileNameOf(path), headline, work});
}

} // namespace gs::app
