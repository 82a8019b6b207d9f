#include "app/window/files.h"

#include "app/feeding.h"
#include "app/saving.h"
#include "core/formats/files.h"
#include "passes/catalog.h"
#include "views/words.h"

#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

namespace gs::app {
namespace {

using views::qt;
using Delivery = std::function<void()>;

constexpr const char* recentKey = "recentFiles";
constexpr qsizetype mostRecent = 8;
/// In the order of `Format`.
constexpr std::array formatFilters{"TFLite (*.tflite)", "Circle (*.circle)", "Text form (*.gsir)"};
constexpr std::array formatSuffixes{"tflite", "circle", "gsir"};

std::filesystem::path pathOf(const QString& path) {
    return QFile::encodeName(path).toStdString();
}

QString fileNameOf(const QString& path) {
    return qt(shown(pathOf(path).filename()));
}

QMessageBox* messageBox(QWidget& window, const QString& headline, const QString& text) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, "Graphstep", {}, QMessageBox::NoButton, &window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::RichText);
    box->setText("<b>" + headline.toHtmlEscaped() + "</b><p style='white-space:pre-wrap'>" + text.toHtmlEscaped() +
                 "</p>");
    return box;
}

} // namespace

void Files::begin(const QString& activity, std::function<Delivery(const std::stop_token&)> work) {
    _activity = activity;
    Q_EMIT activityChanged();
    _job.start([this, work = std::move(work)](const views::Job::Link& link) {
        link.post([this, deliver = work(link.stop())] {
            cancel();
            deliver();
        });
    });
}

void Files::cancel() {
    _job.cancel();
    _activity.clear();
    Q_EMIT activityChanged();
}

void Files::complain(const QString& what, const Error& cause) {
    messageBox(_window, what, qt(cause.message))->open();
}

void Files::mention(const QString& what, const Notices& notices) {
    QStringList lines;
    for (const std::string& notice : notices)
        lines.append(views::capitalized(qt(notice)));
    if (!lines.empty())
        messageBox(_window, what, lines.join("\n\n"))->open();
}

QFileDialog* Files::fileDialog(const QString& title, const QStringList& filters) {
    auto* dialog = new QFileDialog(&_window, title, _folder);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters(filters);
    return dialog;
}

void Files::askToOpen() {
    QFileDialog* dialog = fileDialog("Open a model", {"Models (*.tflite *.lite *.circle *.gsir)", "All files (*)"});
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) { open(path); });
    dialog->open();
}

void Files::open(const QString& path, std::vector<std::string> feeds) {
    load(
        fileNameOf(path), [path] { return openModel(pathOf(path)); }, std::move(feeds),
        QFileInfo(path).absoluteFilePath());
}

void Files::openSample() {
    const auto read = [] {
        QFile file(":/samples/keyword_spotter.gsir");
        file.open(QIODevice::ReadOnly);
        return readModel(Bytes::from(file.readAll().toStdString()), "keyword_spotter.gsir");
    };
    load("keyword_spotter.gsir", read, {}, {});
}

QStringList Files::recent() {
    return QSettings().value(recentKey).toStringList();
}

void Files::load(const QString& name, std::function<Result<Opened>()> read, std::vector<std::string> feeds,
                 const QString& path) {
    begin("Opening " + name,
          [=, this, read = std::move(read), feeds = std::move(feeds)](const std::stop_token&) -> Delivery {
              Result<Opened> opened = read();
              const Result<Feed> feed =
                  opened.and_then([&](const Opened& file) { return loadFeed(file.model, feeds); });
              if (!feed)
                  return [=, this] { complain(name + " cannot be opened", feed.error()); };
              const std::vector<const Pass*> pipeline = suggestedPasses(opened->model);
              return [=, this, file = std::make_shared<Opened>(std::move(*opened))] {
                  _document.load(std::move(*file), name, pipeline, *feed);
                  if (!_document.notices().empty())
                      Q_EMIT told(qt(_document.notices()[0]));
                  if (path.isEmpty())
                      return;
                  QStringList paths = QStringList(path) + recent();
                  paths.removeDuplicates();
                  QSettings().setValue(recentKey, paths.mid(0, mostRecent));
                  _folder = QFileInfo(path).path();
                  Q_EMIT recentChanged();
              };
          });
}

void Files::askForInputData() {
    QFileDialog* dialog = fileDialog("Load input data", {"NumPy arrays (*.npy)"});
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this, &Files::loadInputData);
    dialog->open();
}

void Files::loadInputData(const QStringList& paths) {
    begin("Loading input data", [=, this, model = _document.original()](const std::stop_token&) -> Delivery {
        std::vector<std::filesystem::path> files(static_cast<std::size_t>(paths.size()));
        std::ranges::transform(paths, files.begin(), pathOf);
        const Result<Feed> feed = matchFeed(*model, files);
        if (!feed)
            return [=, this] { complain("The input data cannot be used", feed.error()); };
        return [=, this] {
            RunOptions options = _document.options();
            for (const auto& [input, tensor] : *feed)
                options.feed[input] = tensor;
            _document.setOptions(options);
            Q_EMIT told("The checks now use your data for " + qt(counted(options.feed.size(), "input")) + '.');
        };
    });
}

void Files::askToExport() {
    const auto format =
        static_cast<std::size_t>(_document.format() == Format::Circle ? Format::Circle : Format::TFLite);
    QFileDialog* dialog =
        fileDialog("Export the model as it is at this step", {formatFilters.begin(), formatFilters.end()});
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectNameFilter(formatFilters[format]);
    dialog->setDefaultSuffix(formatSuffixes[format]);
    dialog->selectFile(QFileInfo(_document.name()).completeBaseName() + "_rewritten." + formatSuffixes[format]);
    connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& filter) {
        dialog->setDefaultSuffix(formatSuffixes[static_cast<std::size_t>(dialog->nameFilters().indexOf(filter))]);
    });
    connect(dialog, &QFileDialog::fileSelected, this, &Files::exportTo);
    dialog->open();
}

void Files::exportTo(const QString& path) {
    const Result<Format> format = formatFor(pathOf(path));
    if (!format)
        return complain("The model cannot be exported", format.error());
    const bool isAtEnd = toCount(_document.position()) == _document.stepCount();
    const ExportRequest request{_document.original(),
                                _document.pipeline(),
                                _document.options(),
                                _document.position(),
                                *format,
                                isAtEnd ? _document.finalVerdict() : std::nullopt};
    const Step* failed = _document.findStep([](const Step& step) { return step.verdict.isDifferent(); });
    begin("Checking " + fileNameOf(path),
          [=, this, failed = failed ? share(*failed) : nullptr](const std::stop_token& stop) -> Delivery {
              ExportRequest stoppable = request;
              stoppable.options.check.budget.stop = stop;
              Result<PreparedExport> prepared = prepareExport(std::move(stoppable));
              if (!prepared)
                  return [=, this, cause = prepared.error()] {
                      complain("The model cannot be exported as " + fileNameOf(path), cause);
                  };
              return [=, this, ready = share(std::move(*prepared))] { confirmExport(path, ready, failed.get()); };
          });
}

void Files::confirmExport(const QString& path, const Shared<PreparedExport>& prepared, const Step* failed) {
    for (const Step& step : prepared->finishing)
        failed = !failed && step.verdict.isDifferent() ? &step : failed;
    if (!failed && !prepared->verdict.isDifferent())
        return write(path, prepared);

    const QString headline =
        failed ? qt(fmt::format("Step {}, {}, changes the results", toCount(failed->number), failed->rule->name))
               : QString("After step %1, the whole model gives other results").arg(toCount(_document.position()));
    QMessageBox* box = messageBox(_window, headline,
                                  views::capitalized(qt((failed ? failed->verdict : prepared->verdict).reason)) +
                                      ".\n\nThe exported model would not compute what the original does.");
    QPushButton* anyway =
        box->addButton(failed ? QString("Export with step %1").arg(toCount(failed->number)) : "Export anyway",
                       QMessageBox::DestructiveRole);
    anyway->setObjectName("anyway");
    box->setDefaultButton(box->addButton(QMessageBox::Cancel));
    connect(anyway, &QPushButton::clicked, this, [=, this] { write(path, prepared); });
    box->open();
}

void Files::write(const QString& path, const Shared<PreparedExport>& prepared) {
    begin("Writing " + fileNameOf(path), [=, this](const std::stop_token&) -> Delivery {
        if (const Result<void> written = saveAtomically(pathOf(path), prepared->saved.pieces); !written)
            return [=, this] { complain("The model was not exported", written.error()); };
        return [=, this] {
            Notices notices = prepared->saved.notices;
            if (!prepared->finishing.empty())
                notices.push_back(fmt::format("The format has no operator for a cell or an iteration, so those that "
                                              "were left were finished first, in {}.",
                                              counted(prepared->finishing.size(), "step")));
            mention("Exported " + fileNameOf(path), notices);
            Q_EMIT told(QString("Exported %1: %2. Whole model: %3.")
                            .arg(fileNameOf(path), qt(counted(prepared->operators, "operator")),
                                 qt(toString(prepared->verdict))));
        };
    });
}

} // namespace gs::app
