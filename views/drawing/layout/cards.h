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

/// The CardMaker writes and measures a diagram's cards and labels, each only once.
class CardMaker {
public:
    explicit CardMaker(Diagram& diagram) : _diagram(diagram) {}

    /// `listed` holds the positions of the operands that become rows. A row is marked if `earlier` lacks its operand.
    CardId forOperator(const Overlay& view, const Node& node, std::span<const std::size_t> listed, const Node* earlier);
    CardId forPort(const Value& value, bool isInput);
    CardId forBlock(const Block& block, Family family, std::size_t operators, const Tally& tally);
    LabelId forShape(const TensorType& type);
    LabelId forTensors(std::size_t count);

private:
    CardId measureAndAddCard(Card card);
    void appendShape(const TensorType& type);

    Diagram& _diagram;
    /// The key holds, as raw bytes, all that decides the look of the current card or label.
    std::string _key;
    std::unordered_map<std::string, CardId> _cards;
    std::unordered_map<std::string, LabelId> _labels;
};

} // namespace gs::views
