#pragma once

#include "views/drawing/layout/diagram.h"

namespace gs::views {

/// Whether the node only unpacks stored weights, and so can be shown as those weights.
bool unpacksWeights(const Model& model, NodeId id);

/// What a step did to the operators of a folded block.
struct Tally {
    std::size_t added = 0;
    std::size_t removed = 0;
    std::size_t changed = 0;
};

/// Words and measures a diagram's cards and labels, each only once.
class CardMaker {
public:
    explicit CardMaker(Diagram& diagram) : _diagram(diagram) {}

    /// `listed` are the positions of the operands that are rows. Those that `earlier` lacks are marked.
    CardId forOperator(const Overlay& view, const Node& node, std::span<const std::size_t> listed, const Node* earlier);
    CardId forPort(const Value& value, bool isInput);
    CardId forBlock(const Block& block, Family family, std::size_t operators, const Tally& tally);
    LabelId forShape(const TensorType& type);
    LabelId forTensors(std::size_t count);

private:
    CardId measured(Card card);
    void appendShape(const TensorType& type);

    Diagram& _diagram;
    /// All that decides the look of the card or the label in hand, as raw bytes.
    std::string _key;
    std::unordered_map<std::string, CardId> _cards;
    std::unordered_map<std::string, LabelId> _labels;
};

} // namespace gs::views
