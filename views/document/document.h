#pragma once

#include "core/base/short_names.h"
#include "core/debugger/debugger.h"
#include "core/formats/registry.h"
#include "views/document/job.h"
#include "views/document/selection_model.h"

#include <QTimer>

namespace gs::views {

/// The Document is the window's debugger. It runs plans on a worker, and turns the debugger's events into signals.
/// Panels show it and ask it to act, and know nothing of each other.
class Document : public QObject, public Debugger {
    Q_OBJECT

public:
    /// The graph of a lesson or of the playground is for study, and so is no work to lose.
    enum class Purpose : bool { Work, Study };

    explicit Document(PassRegistry& registry);

    /// `file` is the model's or the workspace's.
    void open(Workspace workspace, std::filesystem::path file, Purpose purpose = Purpose::Work);
    const std::filesystem::path& file() const { return _file; }
    bool isForStudy() const { return _purpose == Purpose::Study; }
    /// This is the name of the model's file, made safe to show.
    QString name() const;
    /// This shortens a tensor's name to the parts that tell it from the model's others, and makes it safe to show.
    QString shortName(std::string_view name, std::size_t most) const;
    const Shared<ShortNames>& shortNames() const { return _shortNames; }
    /// An export has this format unless the user picks another.
    Format exportFormat() const { return usualFormatFor(model(), source().format); }

    SelectionModel& selectionModel() { return _selectionModel; }
    const Selection& selection() const { return _selectionModel.selection(); }
    GraphId shownGraph() const { return _selectionModel.shownGraph(); }

    /// This tells whether steps have arrived that the cursor and the panels have yet to hear of.
    bool isHoldingNews() const { return _batchTimer.isActive(); }
    /// This tells the user that some work on the model has failed. `work` reads "The search", for example.
    void tellFailure(const QString& work, const Error& cause);

Q_SIGNALS:
    void loaded();
    /// This is emitted at each change that is worth saving.
    void revised();
    /// This is emitted when the document goes to another branch, or to a comparison.
    void replanned();
    /// This is emitted when there are new steps, results or branches, and when the worker stops.
    void progressed();
    void moved();
    /// This is emitted when a step that was known before gets its verdict.
    void checked();
    void breakpointsChanged();
    /// This is emitted when the user asks for the result, even that of a run without steps.
    void resultWanted();
    /// The message is one line for the status bar.
    void told(const QString& message);

private:
    void announce(Event event) override;
    void tell(const std::string& remark) override;
    void startRun(BranchRun run) override;
    void cancelRun() override { _worker.cancel(); }
    void catchUpSoon();

    std::filesystem::path _file;
    Purpose _purpose = Purpose::Work;
    Shared<ShortNames> _shortNames;
    SelectionModel _selectionModel{*this};
    QTimer _batchTimer;
    Job _worker;
};

} // namespace gs::views
