#include "app/window/recovery.h"

#include "app/workspace/workspace_file.h"
#include "views/words.h"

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

Recovery::Recovery(views::Stage& stage, Keeper& keeper, Errands& errands)
    : _stage(stage), _keeper(keeper), _errands(errands),
      _copy(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::WithoutBraces) + workspace::suffix)),
      _lock(lockFor(_copy)) {
    _writer.setMaxThreadCount(1);
    _pause.setSingleShot(true);
    _pause.setInterval(200);
    connect(&keeper, &Keeper::changed, &_pause, qOverload<>(&QTimer::start));
    connect(&_pause, &QTimer::timeout, this,
            [this] { _writer.activeThreadCount() > 0 ? _pause.start() : writeCopy(); });
}

Recovery::~Recovery() {
    _writer.waitForDone();
    QFile::remove(_copy);
}

void Recovery::writeCopy() {
    if (!_keeper.hasUnsavedWork())
        return _writer.start([copy = _copy] { QFile::remove(copy); });
    if (!_lock.isLocked())
        _lock.tryLock();
    _writer.start([this, work = share(_keeper.workspace())] {
        if (const Result<void> saved = workspace::save(*work, pathOf(_copy)); !saved)
            Q_EMIT _errands.told("Your work could not be recovered after a crash: " + views::qt(saved.error().message));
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
            _errands.messageBox("Recover your unsaved work?",
                                "Graphstep ended without saving it, on " +
                                    QLocale::c().toString(copy.lastModified(), "d MMMM yyyy 'at' hh:mm") + '.');
        QPushButton* yes = box->addButton("&Recover", QMessageBox::AcceptRole);
        QPushButton* discard = box->addButton("&Discard", QMessageBox::DestructiveRole);
        box->addButton("&Later", QMessageBox::RejectRole);
        box->setDefaultButton(yes);
        connect(yes, &QPushButton::clicked, this,
                [=, this] { _keeper.confirmLeaving([=, this] { recover(path, lock); }); });
        connect(discard, &QPushButton::clicked, this, [path] { QFile::remove(path); });
        return box->open();
    }
}

void Recovery::recover(const QString& path, const std::shared_ptr<QLockFile>& lock) {
    _errands.begin("Recovering", [this, path, lock](const std::stop_token&) -> Errands::Delivery {
        const Result<views::Workspace> work = workspace::open(pathOf(path));
        if (!work)
            return _errands.complaint("The work cannot be recovered", work.error());
        return [this, path, lock, work = *work] {
            _stage.document().load(work, {});
            _stage.restore(work.viewpoint.value_or(views::Viewpoint()));
            _keeper.markUnsaved();
            // The old copy becomes this window's, so that there is always one.
            _lock.tryLock();
            _writer.start([this, path, lock] { std::rename(QFile::encodeName(path), QFile::encodeName(_copy)); });
        };
    });
}

} // namespace gs::app
