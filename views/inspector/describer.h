#pragma once

#include "core/debugger/weight_changes.h"
#include "views/canvas/editing/editing.h"
#include "views/inspector/pages.h"

namespace gs::views {

QString sizeLabel(std::size_t bytes);
QString numberLabel(double number);

/// A Describer does what all the inspector's pages have in common. It sees the model on the selection's side of the
/// change.
class Describer {
public:
    static constexpr std::size_t briefName = 34;

    Describer(Page& page, InspectorContext& context);

    const Overlay& view() const { return _view; }
    /// About this many letters fit into a line of the page.
    std::size_t lettersInLine() const { return static_cast<std::size_t>(std::max(_page.width() / 7, 16)); }
    QString shortName(std::string_view name, std::size_t most) const { return _document.shortName(name, most); }

    template <class Items, class Add>
    void addList(const QString& heading, const Items& items, Add add) {
        constexpr std::size_t mostListed = 40;
        if (!items.empty())
            _page.heading(heading);
        for (std::size_t index = 0; index < std::min(items.size(), mostListed); ++index)
            add(items[index], index);
        if (items.size() > mostListed)
            _page.remark(QString("and %1 more").arg(items.size() - mostListed));
    }

    Markup linkTo(NodeId node, const QString& text);
    Markup linkTo(ValueId tensor, const QString& text);
    Markup linkTo(GraphId graph);

    NodeId producerOf(ValueId tensor) const;
    /// The result is the tensor itself, or the constant that it is unpacked from. It is null for a computed tensor.
    Shared<Value> constantBehind(ValueId tensor) const;
    /// This lists a few elements, or shows the histogram and the range of many. It returns their statistics, if known.
    const Statistics* addContents(const Shared<Value>& constant);
    /// If the change that is shown gave the constant other numbers, this shows the old ones.
    void addEarlierContents(ValueId constant);
    void addTracing();
    /// This adds a link to the tensor, and its type beside or below that.
    void addNamedTensor(ValueId tensor);
    void addReaders(const std::vector<ValueId>& tensors);
    /// Each title leads to a search for it.
    void addOperatorCounts(const std::set<NodeId>& nodes);

    /// A page can edit if it shows the model at the cursor, and editing is possible.
    bool canEdit() const { return _side == Side::After && _context.editing.isPossible(); }
    /// The result is a link if the page can edit, and otherwise the text alone.
    Markup editable(const Markup& text, std::function<void(Editing&)> ask);
    /// This adds a link for each of the commands that applies now.
    void addCommands(std::initializer_list<EditCommand> commands);

private:
    /// Comparing more would hold the window up.
    static constexpr std::size_t mostBytesCompared = 16 << 20;
    Markup linkTo(const Selection& target, const QString& text);
    /// This finds the nodes on this side that `holds` is true of, among the patch's and the `candidates`.
    std::set<NodeId> nodesAmong(std::set<NodeId> candidates, const std::function<bool(const Node&)>& holds) const;

    Page& _page;
    InspectorContext& _context;
    Document& _document;
    Side _side;
    Overlay _view;
    std::optional<std::vector<WeightChange>> _weightChanges;
};

} // namespace gs::views
