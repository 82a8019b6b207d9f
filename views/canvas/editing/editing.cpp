#include "views/canvas/editing/editing.h"

#include "core/edit/problems.h"
#include "core/formats/text/text.h"
#include "core/ops/excerpt.h"
#include "views/canvas/editing/questions.h"
#include "views/drawing/words.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>

namespace gs::views {

using edit::PortKind;

Editing::Editing(DiagramModel& diagramModel, QWidget& window)
    : _diagramModel(diagramModel), _document(diagramModel.document()), _window(window) {
    addCommands();
    addPortCommands();
    connect(&_document.selectionModel(), &SelectionModel::selectionChanged, this, &Editing::refresh);
    connect(&diagramModel, &DiagramModel::diagramChanged, this, &Editing::refresh);
    refresh();
}

Result<void> Editing::make(Result<Edit> edit) {
    if (!edit)
        return edit.error().kind == ErrorKind::NothingToChange ? Result<void>() : tl::unexpected(edit.error());
    std::set<NodeId> added;
    for (const Change<Node>& change : edit->patch.nodes)
        if (!change.before && change.after->graph == edit->graph)
            added.insert(change.id);
    const Shared<Model> before = _document.snapshot();
    _document.make(std::move(*edit));
    if (const std::size_t unused = edit::findNewlyUnused(model(), *before).size(); unused > added.size())
        Q_EMIT told(qt(fmt::format("This edit leaves {} unused. The Summary can remove {}.",
                                   formatCount(unused, "operator"), unused == 1 ? "it" : "them")));
    if (!added.empty())
        _document.selectionModel().select(selectionOf(added));
    return {};
}

void Editing::attempt(Result<Edit> edit) {
    if (const Result<void> made = make(std::move(edit)); !made)
        Q_EMIT told("Not done: " + qt(made.error().message) + '.');
}

void Editing::popUp(Prompt* prompt) {
    QPoint place = QCursor::pos() + QPoint(-190, 14);
    Q_EMIT placeWanted(place);
    connect(&_document, &Document::moved, prompt, &Prompt::close);
    prompt->popUp(place);
}

void Editing::add(EditCommand command, const QString& text, const QKeySequence& key, std::function<void()> act,
                  std::function<bool()> applies) {
    auto* action = new QAction(text, this);
    action->setShortcut(key);
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    connect(action, &QAction::triggered, this, std::move(act));
    _actions.append(action);
    _commands[command] = {action, std::move(applies)};
}

void Editing::addSeparator() {
    _actions.append(new QAction(this));
    _actions.back()->setSeparator(true);
}

void Editing::refresh() {
    for (const auto& [name, command] : _commands)
        command.action->setEnabled(isPossible() && command.applies());
}

ValueId Editing::tensor() const {
    const Selection& selection = _document.selection();
    if (const Shared<Node>& node = model().find(selection.node);
        node && selection.others.empty() && !node->results.empty())
        return node->results[0];
    return model().find(selection.tensor) ? selection.tensor : ValueId();
}

std::optional<PortKind> Editing::selectedPort() const {
    const Selection& selection = _document.selection();
    if (!model().find(selection.tensor) || selection.reader)
        return std::nullopt;
    const Graph& graph = model()[model()[selection.tensor].graph];
    if (std::ranges::count(graph.outputs, selection.tensor) > 0)
        return PortKind::Output;
    return std::ranges::count(graph.inputs, selection.tensor) > 0 ? std::optional(PortKind::Input) : std::nullopt;
}

void Editing::addCommands() {
    const auto hasNodes = [this] { return _document.selection().block || !_diagramModel.selectedNodes().empty(); };
    const auto hasTensor = [this] { return static_cast<bool>(tensor()); };
    const auto always = [] { return true; };
    const auto onNodes = [this](Result<Edit> (*makeEdit)(const Model&, const std::set<NodeId>&)) {
        return [this, makeEdit] {
            if (const std::set<NodeId> nodes = _diagramModel.selectedNodes(); !nodes.empty())
                attempt(makeEdit(model(), nodes));
        };
    };
    add(
        EditCommand::Cut, "Cu&t", QKeySequence::Cut, [this] { copy() ? erase() : void(); }, hasNodes);
    add(
        EditCommand::Copy, "&Copy", QKeySequence::Copy, [this] { copy(); }, hasNodes);
    add(
        EditCommand::Paste, "&Paste", QKeySequence::Paste, [this] { paste(); }, always);
    add(EditCommand::Duplicate, "D&uplicate", Qt::Key_D, onNodes(edit::duplicate), hasNodes);
    add(
        EditCommand::SelectAll, "Select &all", QKeySequence::SelectAll,
        [this] { _document.selectionModel().select(selectionOf(model().nodesOf(_document.shownGraph()))); }, always);
    addSeparator();
    add(
        EditCommand::Delete, "&Delete", Qt::Key_Delete, [this] { erase(); },
        [=, this] { return hasNodes() || selectedPort() || _document.selection().reader; });
    add(EditCommand::Bypass, "&Bypass", Qt::Key_B, onNodes(edit::bypass), hasNodes);
    add(
        EditCommand::Insert, "&Insert an operator…", Qt::Key_I,
        [this] { askForOperator(*this, tensor(), _document.selection().reader); }, hasTensor);
    add(
        EditCommand::Rewire, "Re&wire…", Qt::Key_R,
        [this] {
            const Selection& selection = _document.selection();
            selection.reader ? askForSource(*this, *selection.reader) : askForOperand(*this, selection.node);
        },
        [this] {
            return _document.selection().reader ||
                   (model().find(_document.selection().node) && _document.selection().others.empty());
        });
    add(
        EditCommand::Rename, "Re&name…", Qt::Key_F2, [this] { askForName(*this, tensor()); }, hasTensor);
    add(
        EditCommand::SetType, "Set the t&ype…", Qt::Key_T, [this] { askForType(*this, tensor()); }, hasTensor);
    addSeparator();
    add(
        EditCommand::Extract, "E&xtract as a model…", Qt::CTRL | Qt::SHIFT | Qt::Key_E, [this] { extract(); },
        hasNodes);
}

void Editing::addPortCommands() {
    for (const auto& [command, text, key, kind] :
         {std::tuple(EditCommand::MakeInput, "Make it an input", Qt::Key_I, PortKind::Input),
          {EditCommand::MakeOutput, "Make it an &output", Qt::Key_O, PortKind::Output}}) {
        const auto list = kind == PortKind::Input ? &Graph::inputs : &Graph::outputs;
        add(
            command, text, Qt::SHIFT | key,
            [this, chosen = kind] { attempt(edit::addPort(model(), chosen, tensor())); },
            [this, list] {
                return tensor() && std::ranges::count(model()[model()[tensor()].graph].*list, tensor()) == 0;
            });
    }
    add(
        EditCommand::Pin, "Pin it to a &value…", Qt::SHIFT | Qt::Key_P, [this] { askForPinnedValue(*this, tensor()); },
        [this] { return selectedPort() == PortKind::Input; });
    for (const auto& [command, text, key, by] :
         {std::tuple(EditCommand::MovePortEarlier, "Move the port &earlier", Qt::Key_Up, -1),
          {EditCommand::MovePortLater, "Move the port &later", Qt::Key_Down, 1}})
        add(
            command, text, Qt::ALT | key,
            [this, distance = by] { attempt(edit::movePort(model(), *selectedPort(), tensor(), distance)); },
            [this] { return selectedPort().has_value(); });
    add(
        EditCommand::SetBatchSize, "Set the batch si&ze…", Qt::SHIFT | Qt::Key_B, [this] { askForBatchSize(*this); },
        [] { return true; });
    add(
        EditCommand::PutChannelsLast, "Put the c&hannels last", Qt::SHIFT | Qt::Key_L,
        [this] {
            const GraphId graph = _document.shownGraph();
            const auto ports = selectedPort() ? std::vector{tensor()} : edit::portsWithChannelsFirst(model(), graph);
            attempt(edit::putChannelsLast(model(), graph, ports));
        },
        [] { return true; });
}

void Editing::erase() {
    const std::optional<edit::Socket> reader = _document.selection().reader;
    if (selectedPort() || (reader && !reader->node))
        attempt(edit::removePort(model(), selectedPort().value_or(PortKind::Output), tensor()));
    else if (reader)
        attempt(edit::disconnect(model(), *reader));
    else if (const std::set<NodeId> nodes = _diagramModel.selectedNodes(); !nodes.empty())
        attempt(edit::erase(model(), nodes));
}

bool Editing::copy() {
    const std::set<NodeId> nodes = _diagramModel.selectedNodes();
    const Result<Excerpt> excerpt = nodes.empty() ? error("nothing is selected") : excerptOf(model(), nodes);
    if (excerpt)
        QGuiApplication::clipboard()->setText(qt(joinPieces(text::print(excerpt->model, text::Detail::Exact)).view()));
    Q_EMIT told(excerpt ? "Copied " + qt(formatCount(nodes.size(), "operator")) + " as text."
                        : "Not copied: " + qt(excerpt.error().message));
    return excerpt.has_value();
}

void Editing::paste() {
    const Result<Model> fragment = text::parse(QGuiApplication::clipboard()->text().toStdString());
    if (fragment)
        attempt(edit::paste(model(), _document.shownGraph(), *fragment,
                            _document.selection().tensor ? tensor() : ValueId()));
    else
        Q_EMIT told("The clipboard has no graph in the text form: at " +
                    qt(fragment.error().message).section('\n', 0, 0));
}

void Editing::extract() {
    const std::set<NodeId> nodes = _diagramModel.selectedNodes();
    const auto isSelected = [&](const edit::Problem& problem) { return nodes.contains(problem.node); };
    Result<Model> part = nodes.empty() ? error("nothing is selected")
                         : std::ranges::any_of(edit::problemsIn(model(), *_document.original()), isSelected)
                             ? error("an operator in it has a problem")
                             : edit::extract(model(), nodes);
    if (part)
        Q_EMIT extracted(share(std::move(*part)));
    else
        Q_EMIT told("Not extracted: " + qt(part.error().message) + '.');
}

} // namespace gs::views
