#include "app/window/recovery.h"

#include "core/debugger/workspace/workspace_file.h"
#include "views/drawing/words.h"

#include <QPushButton>
#include <QStandardPaths>
#include <QUuid>

namespace gs::app {
namespace {

QDir recoveryFolder() {
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery");
    folder.mkpath(".");
    return folder;
}

QString lockFor(const QString& copy) {
    return copy + ".lock";
}

} // namespace

Recovery::Recovery(views::DiagramModel& diagramModel, WorkspaceSaver& saver, Dialogs& dialogs, FileTasks& fileTasks)
    : _diagramModel(diagramModel), _saver(saver), _dialogs(dialogs), _fileTasks(fileTasks),
      _copy(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::WithoutBraces) + workspace::suffix)),
      _lock(lockFor(_copy)) {
    _writer.setMaxThreadCount(1);
    _pause.setSingleShot(true);
    _pause.setInterval(200);
    connect(&saver, &WorkspaceSaver::changed, &_pause, qOverload<>(&QTimer::start));
    connect(&_pause, &QTimer::timeout, this,
            [this] { _writer.activeThreadCount() > 0 ? _pause.start() : writeCopy(); });
}

Recovery::~Recovery() {
    _writer.waitForDone();
    QFile::remove(_copy);
}

void Recovery::writeCopy() {
    if (!_saver.hasUnsavedWork())
        return _writer.start([copy = _copy] { QFile::remove(copy); });
    if (!_lock.isLocked())
        _lock.tryLock();
    _writer.start([this, work = share(_saver.workspace())] {
        if (const Result<void> saved = captureAnything([&] { orFail(workspace::save(*work, pathOf(_copy))); }); !saved)
            Q_EMIT _fileTasks.told("Your work could not be recovered after a crash: " +
                                   views::qt(saved.error().message));
    });
}

void Recovery::offer() {
    for (const QFileInfo& copy :
         recoveryFolder().entryInfoList({QString("*") + workspace::suffix}, QDir::Files, QDir::Time)) {
        const QString path = copy.filePath();
        const auto lock = std::make_shared<QLockFile>(lockFor(path));
        lock->setStaleLockTime(0);
        if (!lock->tryLock())
            continue;
        QMessageBox* box =
            _dialogs.messageBox("Recover your unsaved work?",
                                "Graphstep ended without saving it, on " +
                                    QLocale::c().toString(copy.lastModified(), "d MMMM yyyy 'at' hh:mm") + '.');
        QPushButton* yes = box->addButton("&Recover", QMessageBox::AcceptRole);
        QPushButton* discard = box->addButton("&Discard", QMessageBox::DestructiveRole);
        box->addButton("&Later", QMessageBox::RejectRole);
        box->setDefaultButton(yes);
        connect(yes, &QPushButton::clicked, this,
                [=, this] { _saver.confirmLeaving([=, this] { recover(path, lock); }); });
        connect(discard, &QPushButton::clicked, this, [path] { QFile::remove(path); });
        return box->open();
    }
}

void Recovery::recover(const QString& path, const std::shared_ptr<QLockFile>& lock) {
    const auto show = [this, path, lock](const Workspace& recovered) {
        _diagramModel.document().open(recovered, {});
        _diagramModel.restore(recovered.viewpoint.value_or(Viewpoint()));
        _saver.markUnsaved();
        // The old copy becomes this window's, so that there is always one.
        _lock.tryLock();
        _writer.start([this, path, lock] { std::rename(QFile::encodeName(path), QFile::encodeName(_copy)); });
    };
    const auto work = [this, path, show](const std::stop_token& /*stop*/) -> Result<FileTasks::Delivery> {
        GS_TRY(recovered, workspace::open(pathOf(path), _diagramModel.document().registry()));
        return std::bind_front(show, std::move(recovered));
    };
    _fileTasks.add({FileTasks::Effect::Reads, "Recovering", "The work cannot be recovered", work});
}

} // namespace gs::app
