#include "app/window/exporter.h"

#include "app/cli/spelling.h"
#include "app/reproducer.h"
#include "app/saving.h"
#include "app/workspace/workspace_file.h"
#include "core/edit/problems.h"
#include "core/formats/files.h"
#include "views/drawing/words.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>

namespace gs::app {

using views::qt;

constexpr const char* exportEnding = "_rewritten";

void Exporter::askToExport() {
    if (const Result<void> sound = _document.findStep(&Step::isEdit)
                                       ? edit::expectNoProblems(_document.model(), *_document.original())
                                       : Result<void>();
        !sound)
        return _fileTasks.complaint("Mend the problems first",
                                    {views::sentence(sound.error().message).toStdString()})();
    QFileDialog* dialog = _fileTasks.modelSaveDialog("Export the model as it is at this step", _document, exportEnding);
    connect(dialog, &QFileDialog::fileSelected, this, &Exporter::exportTo);
    dialog->open();
}

void Exporter::exportTo(const QString& path) {
    const QString headline = "The model cannot be exported as " + fileNameOf(path);
    const Result<Format> format = formatFor(pathOf(path));
    if (!format)
        return _fileTasks.complaint(headline, format.error())();
    ExportRequest request{_document.original(),
                          endingAfter(_document.plan(), _document.results(), _document.position()),
                          {},
                          *format,
                          _document.nextStep() ? std::nullopt : _document.branch().verdict};
    for (const Step* step : _document.steps(StepNumber::None, _document.position()))
        request.steps.push_back(*step);
    const Step* failed = _document.findStep([](const Step& step) { return step.verdict.fails(); });
    _fileTasks.begin("Checking " + fileNameOf(path),
                     [=, this, failed = failed ? share(*failed) : nullptr](
                         const std::stop_token& stop) mutable -> FileTasks::Delivery {
                         Result<PreparedExport> prepared = prepareExport(request, stop);
                         if (!prepared)
                             return _fileTasks.complaint(headline, prepared.error());
                         return [=, this, ready = share(std::move(*prepared))] { confirm(path, ready, failed.get()); };
                     });
}

void Exporter::confirm(const QString& path, const Shared<PreparedExport>& prepared, const Step* failed) {
    if (!prepared->finishing.empty())
        _document.offerBranch(prepared->plan, "Finished for " + fileNameOf(path));
    for (const Step& step : prepared->finishing)
        failed = !failed && step.verdict.isDifferent() ? &step : failed;
    if (!failed && !prepared->verdict.fails())
        return write(path, prepared);

    const QString headline =
        failed ? qt(fmt::format("Step {}, {}, changes the results", toCount(failed->number), failed->rule->name))
               : QString("After step %1, the whole model gives other results").arg(toCount(prepared->lastStep));
    QMessageBox* box = _fileTasks.messageBox(
        headline, views::capitalizeText(qt((failed ? failed->verdict : prepared->verdict).reason)) +
                      ".\n\nThe exported model would not compute what the original does.");
    QPushButton* anyway =
        box->addButton(failed ? QString("Export with step %1").arg(toCount(failed->number)) : "Export anyway",
                       QMessageBox::DestructiveRole);
    box->setDefaultButton(box->addButton(QMessageBox::Cancel));
    connect(anyway, &QPushButton::clicked, this, [=, this] { write(path, prepared); });
    box->open();
}

void Exporter::write(const QString& path, const Shared<PreparedExport>& prepared) {
    _fileTasks.begin("Writing " + fileNameOf(path), [=, this](const std::stop_token&) -> FileTasks::Delivery {
        if (const Result<void> written = saveAtomically(pathOf(path), prepared->saved.pieces); !written)
            return _fileTasks.complaint("The model was not exported", written.error());
        return [=, this] {
            QStringList notices;
            for (const std::string& notice : prepared->saved.notices)
                notices.append(qt(notice));
            if (!prepared->finishing.empty())
                notices.append("The format has no operator for a cell or an iteration, so those that were left were "
                               "finished first. The timeline has these " +
                               qt(formatCount(prepared->finishing.size(), "step")) + " under Futures.");
            if (!notices.empty())
                _fileTasks.messageBox("Exported " + fileNameOf(path), notices.join("\n\n"))->open();
            Q_EMIT _fileTasks.told(QString("Exported %1: %2. Whole model: %3.")
                                       .arg(fileNameOf(path), qt(formatCount(prepared->operators, "operator")),
                                            qt(toString(prepared->verdict))));
        };
    });
}

void Exporter::askForReproducer() {
    const QString number = QString::number(toCount(_document.position()));
    QFileDialog* dialog =
        _fileTasks.saveDialog("Name a folder for the reproducer of step " + number, {"Folder (*)"}, "step_" + number);
    connect(dialog, &QFileDialog::fileSelected, this, &Exporter::saveReproducerIn);
    dialog->open();
}

void Exporter::saveReproducerIn(const QString& folder) {
    if (!_document.currentStep())
        return;
    _fileTasks.begin("Saving the reproducer",
                     [=, this, model = _document.model(), step = *_document.currentStep(),
                      options = _document.plan().options](const std::stop_token&) mutable -> FileTasks::Delivery {
                         model.revert(step.patch);
                         const Result<std::string> command = saveReproducer(pathOf(folder), model, step, options);
                         if (!command)
                             return _fileTasks.complaint("The reproducer was not saved", command.error());
                         return [=, this] {
                             _fileTasks
                                 .messageBox(
                                     QString("Saved step %1 in %2").arg(toCount(step.number)).arg(fileNameOf(folder)),
                                     "The folder has the step’s region, its inputs, and reproduce.sh, which runs:\n\n" +
                                         qt(printable(*command)))
                                 ->open();
                         };
                     });
}

/// Options cannot spell an edit, so this command starts from the saved workspace.
void Exporter::copyWorkspaceCommand() {
    if (!_saver.file() || _saver.hasUnsavedWork()) {
        Q_EMIT _fileTasks.told("Save the workspace first (Ctrl+S): the command takes the steps from there.");
        return;
    }
    _saver.save([this] {
        QGuiApplication::clipboard()->setText(qt(cli::commandFor(
            *_saver.file(), *_document.original(), {}, {"-o", modelNameFor(_document, exportEnding).toStdString()})));
        Q_EMIT _fileTasks.told("Copied the command that exports the model from the workspace, as it is at this step.");
    });
}

void Exporter::copyCommand() {
    const auto hasNoFile = [](const Pass* own) { return own->file.empty(); };
    if (_document.plan().hasEdits() || std::ranges::any_of(_document.plan().ownPasses(), hasNoFile) ||
        _document.file().empty() || workspace::isNamedSo(_document.file()))
        return copyWorkspaceCommand();
    std::vector<std::string> more{"-o", modelNameFor(_document, exportEnding).toStdString()};
    const bool hasPasses = std::ranges::any_of(_document.plan().pipeline, &PipelineEntry::isEnabled);
    if (hasPasses && (_document.nextStep() || !_document.hasAllSteps()))
        more.insert(more.begin(), {"--stop-after", std::to_string(toCount(_document.position()))});
    QGuiApplication::clipboard()->setText(
        qt(cli::commandFor(_document.file(), *_document.original(), _document.plan(), more)));
    Q_EMIT _fileTasks.told(
        _document.currentStep()
            ? QString("Copied the command that exports the model as it is after step %1.")
                  .arg(toCount(_document.position()))
            : "Copied the command that exports the original. Run to the end first for the whole pipeline.");
}

} // namespace gs::app
