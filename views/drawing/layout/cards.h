#pragma once

#include "views/drawing/layout/diagram.h"

namespace gs::views {

/// A node that only unpacks stored weights can be shown as those weights.
bool unpacksWeights(const Model& model, NodeId id);

/// A Tally counts what a step did to the operators of a folded block.
struct Tally {
    std::size_t added = 0;
    std::size_t removed = 0;
    std::size_t changed = 0;
};

/// A Counterpart is a changed node, as it is on the other side of the step.
struct Counterpart {
    const Node* node = nullptr;
    /// This is set if that is the earlier side. Only the newer card marks what has changed.
    const Overlay* earlier = nullptr;
};

/// The CardMaker writes and measures a diagram's cards and labels, each only once.
class CardMaker {
public:
    CardMaker(Diagram& diagram, const Subject& subject) : _diagram(diagram), _subject(subject) {}

    /// `listed` holds the positions of the operands that become rows.
    CardId forOperator(const Overlay& view, const Node& node, std::span<const std::size_t> listed,
                       const Counterpart& counterpart);
    CardId forPort(const Value& value, bool isInput);
    CardId forBlock(const Block& block, Family family, std::size_t operators, const Tally& tally);
    LabelId forShape(const TensorType& type);
    LabelId forTensors(std::size_t count);

private:
    CardId measureAndAddCard(Card card);
    Card writeOperator(const Overlay& view, const Node& node, std::span<const std::size_t> listed,
                       const Counterpart& counterpart) const;
    void appendType(const TensorType& type);
    void appendAttributes(const Record& attributes);

    Diagram& _diagram;
    const Subject& _subject;
    /// The key holds, as raw bytes, all that decides the look of the current card or label.
    std::string _key;
    std::unordered_map<std::string, CardId> _cards;
    std::unordered_map<std::string, LabelId> _labels;
};

} // namespace gs::views
