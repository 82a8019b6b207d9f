#include "app/window/exporter.h"

#include "core/debugger/command_text.h"
#include "core/debugger/reproducer.h"
#include "core/debugger/workspace/workspace_file.h"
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
    if (_document.findStep(&Step::isEdit)) {
        if (const Result<void> sound = edit::expectNoProblems(_document.model(), *_document.original()); !sound)
            return _dialogs.complain("Mend the problems first", {views::sentence(sound.error().message).toStdString()});
    }
    if (_document.isAtEnd())
        return askWhereToExport();
    const std::size_t position = toCount(_document.position());
    const QString here = position == 0 ? "the original" : QString("step %1").arg(position);
    QMessageBox* box = _dialogs.messageBox("The run has not reached its end",
                                           "The cursor is at " + here +
                                               ". A model that is exported from here lacks the steps that follow.");
    QPushButton* whole = box->addButton("Export the result", QMessageBox::AcceptRole);
    const QPushButton* partial =
        box->addButton(position == 0 ? "Export the original" : "Export after " + here, QMessageBox::ActionRole);
    box->addButton(QMessageBox::Cancel);
    box->setDefaultButton(whole);
    connect(&_document, &views::Document::replanned, box, &QMessageBox::reject);
    connect(whole, &QPushButton::clicked, this, &Exporter::exportResult, Qt::QueuedConnection);
    connect(partial, &QPushButton::clicked, this, &Exporter::askWhereToExport, Qt::QueuedConnection);
    box->open();
}

/// The run may need a while to get there, and the user may go elsewhere meanwhile.
void Exporter::exportResult() {
    _document.showResult();
    if (_document.isAtEnd())
        return askWhereToExport();
    const auto askIfArrived = [this] {
        if (_document.showsResult())
            askWhereToExport();
    };
    connect(&_document, &views::Document::moved, this, askIfArrived,
            static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
}

void Exporter::askWhereToExport() {
    const auto isRefused = [](const PassResult& result) { return result.ending == Ending::Refused; };
    const auto refused = std::ranges::find_if(_document.results(), isRefused);
    if (!_document.isAtEnd() || refused == _document.results().end())
        return askForFile();
    QMessageBox* box = _dialogs.messageBox(qt(refused->name()) + " has not done its work", qt(refused->refusal));
    const QPushButton* anyway = box->addButton("Export without it", QMessageBox::DestructiveRole);
    box->setDefaultButton(box->addButton(QMessageBox::Cancel));
    connect(anyway, &QPushButton::clicked, this, &Exporter::askForFile, Qt::QueuedConnection);
    box->open();
}

void Exporter::askForFile() {
    QFileDialog* dialog = _dialogs.modelSaveDialog("Export the model", _document, exportEnding);
    connect(dialog, &QFileDialog::fileSelected, this, &Exporter::exportTo);
    dialog->open();
}

void Exporter::exportTo(const QString& path) {
    const QString headline = "The model cannot be exported as " + fileNameOf(path);
    const Result<Format> format = formatFor(pathOf(path));
    if (!format)
        return _dialogs.complain(headline, format.error());

    ExportRequest request = _document.requestExport(*format);
    request.path = pathOf(path);
    const auto work = [this, path,
                       request = std::move(request)](const std::stop_token& stop) -> Result<FileTasks::Delivery> {
        GS_TRY(prepared, prepareExport(request, stop));
        return [this, path, original = request.original, ready = share(std::move(prepared))] {
            if (ready->finishingSteps > 0 && _document.original() == original)
                _document.offerBranch(ready->plan, ("Finished for " + fileNameOf(path)).toStdString());
            confirm(path, ready);
        };
    };
    _fileTasks.add({FileTasks::Effect::Writes, "Checking " + fileNameOf(path), headline, work});
}

void Exporter::confirm(const QString& path, const Shared<PreparedExport>& prepared) {
    const std::optional<Step>& failed = prepared->failedStep;
    const std::optional<std::string> shortfall = shortfallOf(prepared->verdict, prepared->plan.options.leastSnr);
    const bool differs = failed || prepared->verdict.fails();
    if (!differs && !shortfall)
        return confirmMisfits(path, prepared);

    QString headline = "The whole model is not as accurate as you ask";
    if (failed)
        headline = qt(fmt::format("Step {}, {}, changes the results", toCount(failed->number), failed->name()));
    else if (differs)
        headline = QString("After step %1, the whole model gives other results").arg(toCount(prepared->lastStep));
    const Verdict& verdict = failed ? failed->verdict : prepared->verdict;
    const QString text =
        differs ? views::sentence(verdict.reason) + "\n\nThe exported model would not compute what the original does."
                : views::sentence(*shortfall);
    QMessageBox* box = _dialogs.messageBox(headline, text);
    const QString insistence = failed ? QString("Export with step %1").arg(toCount(failed->number)) : "Export anyway";
    QPushButton* anyway = box->addButton(insistence, QMessageBox::DestructiveRole);
    box->setDefaultButton(box->addButton(QMessageBox::Cancel));
    connect(anyway, &QPushButton::clicked, this, [=, this] { confirmMisfits(path, prepared); });
    box->open();
}

void Exporter::confirmMisfits(const QString& path, const Shared<PreparedExport>& prepared) {
    const std::vector<Misfit>& misfits = prepared->misfits;
    if (misfits.empty())
        return write(path, prepared);
    QMessageBox* box = _dialogs.messageBox("The model does not fit " + qt(prepared->plan.options.target->name),
                                           views::sentence(misfits[0].reason) + "\n\nProblems lists " +
                                               qt(formatCount(misfits.size(), "place")) + '.');
    QPushButton* anyway = box->addButton("Export anyway", QMessageBox::DestructiveRole);
    box->setDefaultButton(box->addButton(QMessageBox::Cancel));
    connect(anyway, &QPushButton::clicked, this, [=, this] { write(path, prepared); });
    box->open();
}

void Exporter::write(const QString& path, const Shared<PreparedExport>& prepared) {
    const auto work = [=, this](const std::stop_token& stop) -> Result<FileTasks::Delivery> {
        GS_CHECK(saveExport(pathOf(path), prepared->saved, stop));
        return [=, this] { announce(path, *prepared); };
    };
    _fileTasks.add({FileTasks::Effect::Writes, "Writing " + fileNameOf(path), "The model was not exported", work});
}

void Exporter::announce(const QString& path, const PreparedExport& prepared) {
    QStringList notices;
    for (const std::string& notice : prepared.saved.notices)
        notices.append(qt(notice));
    if (prepared.finishing)
        notices.append(qt(explain(*prepared.finishing)) + " The timeline has the " +
                       qt(formatCount(prepared.finishingSteps, "step")) + " under Branches.");
    if (!notices.empty())
        _dialogs.messageBox("Exported " + fileNameOf(path), notices.join("\n\n"))->open();
    const QString files = fileNameOf(path) + (prepared.saved.header ? " and its header" : "");
    Q_EMIT _fileTasks.told(QString("Exported %1: %2. Whole model: %3. %4")
                               .arg(files, qt(formatCount(prepared.operators, "operator")),
                                    qt(toString(prepared.verdict)), qt(prepared.growth.value_or("")))
                               .trimmed());
}

void Exporter::askForReproducer() {
    const QString number = QString::number(toCount(_document.position()));
    QFileDialog* dialog =
        _dialogs.saveDialog("Name a folder for the reproducer of step " + number, {"Folder (*)"}, "step_" + number);
    connect(dialog, &QFileDialog::fileSelected, this, &Exporter::saveReproducerIn);
    dialog->open();
}

void Exporter::saveReproducerIn(const QString& folder) {
    if (!_document.currentStep())
        return;
    const Step step = *_document.currentStep();
    const auto announceCommand = [this, folder, number = toCount(step.number)](const std::string& command) {
        const QString headline = QString("Saved step %1 in %2").arg(number).arg(fileNameOf(folder));
        const QString text = "The folder has the step’s region, its inputs, and reproduce.sh, which runs:\n\n";
        _dialogs.messageBox(headline, text + qt(printable(command)))->open();
    };
    const auto work = [=, after = _document.snapshot(), options = _document.plan().options](
                          const std::stop_token& /*stop*/) -> Result<FileTasks::Delivery> {
        Model before = *after;
        before.revert(step.patch);
        GS_TRY(command, saveReproducer(pathOf(folder), before, step, options));
        return std::bind_front(announceCommand, command);
    };
    _fileTasks.add({FileTasks::Effect::Writes, "Saving the reproducer", "The reproducer was not saved", work});
}

/// Options cannot spell most edits, so this command starts from the saved workspace.
void Exporter::copyWorkspaceCommand() {
    if (!_saver.file() || _saver.hasUnsavedWork()) {
        Q_EMIT _fileTasks.told("Save the workspace first (Ctrl+S): the command takes the steps from there.");
        return;
    }
    const std::string command = commandFor(*_saver.file(), *_document.original(), {},
                                           {"-o", modelNameFor(_document, exportEnding).toStdString()});
    // The cursor may have moved since the workspace was saved.
    _saver.save([this, command] {
        QGuiApplication::clipboard()->setText(qt(command));
        Q_EMIT _fileTasks.told("Copied the command that exports the model from the workspace, as it is at this step.");
    });
}

void Exporter::copyCommand() {
    const Plan& plan = _document.plan();
    const auto hasNoFile = [](const Pass* own) { return own->file.empty(); };
    const bool startsFromModelFile = !_document.file().empty() && !workspace::hasWorkspaceSuffix(_document.file());
    if (!startsFromModelFile || !hasFlagsFor(plan, *_document.original()) ||
        std::ranges::any_of(plan.ownPasses(), hasNoFile))
        return copyWorkspaceCommand();

    const std::size_t position = toCount(_document.position());
    std::vector<std::string> more{"-o", modelNameFor(_document, exportEnding).toStdString()};
    const bool hasPasses = std::ranges::any_of(plan.pipeline, &PipelineEntry::isEnabled);
    if (hasPasses && (_document.nextStep() || !_document.hasAllSteps()))
        more.insert(more.begin(), {"--stop-after", std::to_string(position)});
    QGuiApplication::clipboard()->setText(qt(commandFor(_document.file(), *_document.original(), plan, more)));
    Q_EMIT _fileTasks.told(
        position > 0 ? QString("Copied the command that exports the model as it is after step %1.").arg(position)
                     : "Copied the command that exports the original. Run to the end first for the whole pipeline.");
}

} // namespace gs::app
