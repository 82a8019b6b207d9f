#include "app/window/recovery.h"

#include "app/workspace/workspace_file.h"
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

Recovery::Recovery(views::DiagramModel& diagramModel, WorkspaceSaver& saver, FileTasks& fileTasks)
    : _diagramModel(diagramModel), _saver(saver), _fileTasks(fileTasks),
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
        if (const Result<void> saved = workspace::save(*work, pathOf(_copy)); !saved)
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
            _fileTasks.messageBox("Recover your unsaved work?",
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
    _fileTasks.begin("Recovering", [this, path, lock](const std::stop_token&) -> FileTasks::Delivery {
        const Result<views::Workspace> work = workspace::open(pathOf(path));
        if (!work)
            return _fileTasks.complaint("The work cannot be recovered", work.error());
        return [this, path, lock, work = *work] {
            _diagramModel.document().load(work, {});
            _diagramModel.restore(work.viewpoint.value_or(views::Viewpoint()));
            _saver.markUnsaved();
            // The old copy becomes this window's, so that there is always one.
            _lock.tryLock();
            _writer.start([this, path, lock] { std::rename(QFile::encodeName(path), QFile::encodeName(_copy)); });
        };
    });
}

} // namespace gs::app
