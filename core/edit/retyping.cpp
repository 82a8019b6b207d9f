#include "core/edit/retyping.h"

#include "core/ir/elements.h"
#include "core/ops/inference.h"

#include <algorithm>

namespace gs::edit {
namespace {

class Retyper {
public:
    Retyper(const Model& base, const Model& model, NodeId id)
        : _base(base), _model(model), _old(base.find(id).get()), _node(model[id]) {
        if (_old)
            _oldTypes = inferTypes(Operation(base, *_old)).value_or(Types());
    }

    std::map<ValueId, Value> run() const {
        const Result<Types> types = inferTypes(Operation(_model, _node));
        std::map<ValueId, Value> results;
        for (std::size_t index = 0; types && index < _node.results.size(); ++index) {
            Value& result = results[_node.results[index]] = _model[_node.results[index]];
            if (!types->empty())
                retype(result, (*types)[index], index < _oldTypes.size() ? &_oldTypes[index] : nullptr);
            else if (!operandsAll(
                         [](const Value& now, const Value& old) { return refines(now.type.shape, old.type.shape); }))
                result.type.shape.reset();
            requantize(result, index);
        }
        return results;
    }

private:
    template <class Holds>
    bool operandsAll(Holds holds) const {
        return _old && std::ranges::equal(_node.operands, _old->operands, [&](ValueId now, ValueId old) {
                   return now && old ? holds(_model[now], _base[old]) : now == old;
               });
    }

    static const Value* dataOf(const Model& model, const Node* node) {
        return node && info(node->op).dataSlot() < node->operands.size()
                   ? model.find(node->operands[info(node->op).dataSlot()]).get()
                   : nullptr;
    }

    /// A file may declare more than inference finds. That stays, as long as the reasons for it may.
    void retype(Value& result, const TensorType& inferred, const TensorType* before) const {
        const bool isOnlyRefined = operandsAll([](const Value& now, const Value& old) {
            return refines(now.type.shape, old.type.shape) && (now.data == old.data || isFloat(now.type.element));
        });
        const bool canMerge = isOnlyRefined && _old->attributes == _node.attributes &&
                              compatible({result.type.element, inferred.shape}, result.type);
        result.type.shape = canMerge ? mostPrecise(inferred.shape, result.type.shape) : inferred.shape;
        // Quantized operators may widen or narrow their results.
        const bool keepsElement = before && before->element == inferred.element && !result.quantization.scale.empty();
        if (inferred.element != ElementType::Unknown && !keepsElement &&
            std::exchange(result.type.element, inferred.element) != inferred.element)
            result.quantization = {};
    }

    void requantize(Value& result, std::size_t index) const {
        const Value* data = dataOf(_model, &_node);
        const Value* oldData = dataOf(_base, _old);
        if (!data || data->quantization.scale.size() != 1 || data->type.element != result.type.element)
            return;
        const bool didKeep = oldData && index < _old->results.size() &&
                             oldData->quantization.sameMeaning(_base[_old->results[index]].quantization);
        if (info(_node.op).keepsScale() && (didKeep || result.quantization.scale.empty()) &&
            !result.quantization.sameMeaning(data->quantization))
            result.quantization = data->quantization;
    }

    const Model& _base;
    const Model& _model;
    const Node* _old;
    const Node& _node;
    Types _oldTypes;
};

} // namespace

bool isAffected(const Model& base, const Model& model, NodeId node) {
    return base.find(node) != model.find(node) || std::ranges::any_of(model[node].operands, [&](ValueId id) {
               const Shared<Value>& old = base.find(id);
               const Shared<Value>& now = model.find(id);
               return old != now &&
                      (old->type != now->type || old->quantization != now->quantization || old->data != now->data);
           });
}

std::map<ValueId, Value> inferredAgain(const Model& base, const Model& model, NodeId node) {
    return Retyper(base, model, node).run();
}

std::optional<Quantization> fixedScaleOf(Op op, ElementType element) {
    if (element != ElementType::Int8)
        return std::nullopt;
    switch (op) {
    case Op::Softmax:
    case Op::Logistic: return Quantization{{1.0F / 256}, {-128}};
    case Op::Tanh:
    case Op::L2Normalization: return Quantization{{1.0F / 128}, {0}};
    case Op::LogSoftmax: return Quantization{{16.0F / 256}, {127}};
    default: return std::nullopt;
    }
}

} // namespace gs::edit
