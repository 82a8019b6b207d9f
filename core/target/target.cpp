#include "core/target/target.h"

#include "core/expressions/evaluation.h"
#include "core/formats/tflite/tensor.h"
#include "core/ops/dialect.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gs {
namespace {

using namespace expressions;

/// An Examiner asks a target's questions of one node.
class Examiner {
public:
    Examiner(const Target& target, const Overlay& model, const Node& node)
        : _target(target), _model(model), _node(node) {}

    /// The result is empty if the test asks about something that the node lacks, or that is not known yet.
    std::optional<bool> passes(const Target::Test& test) const {
        for (const std::vector<Condition>& conditions : test) {
            std::optional<bool> allHold = true;
            for (auto condition = conditions.begin(); condition != conditions.end() && allHold == true; ++condition)
                allHold = passes(*condition);
            if (allHold != false)
                return allHold;
        }
        return test.empty();
    }

    Result<Evaluation> valueOf(const Expression& expression, std::size_t index) const {
        const auto answer = [&](const Question& question) { return answerTo(question, index); };
        return evaluate(expression, {answer, [&](const Blank& blank) { return attributeFor(blank); }});
    }

private:
    /// A condition on a list must hold for each of its tensors.
    std::optional<bool> passes(const Condition& condition) const {
        std::size_t count = 1;
        for (const Expression* side : {&condition.left, &condition.right})
            for (const Variable variable : tensorsAskedAbout(*side))
                count = std::max(count, tensorsOf(variable).size());
        for (std::size_t index = 0; index < count; ++index) {
            const Result<Evaluation> left = valueOf(condition.left, index);
            const Result<Evaluation> right = valueOf(condition.right, index);
            if (!left || !right)
                return std::nullopt;
            if (!holds(*left, condition.relation, *right))
                return false;
        }
        return true;
    }

    bool isMeantBy(std::string_view name, Slot slot) const {
        const OpInfo& op = info(_node.op);
        const std::string_view own = slot < op.operands.size() ? op.operands[slot].name : "";
        if (name == "data")
            return !op.holdsGeometry(slot) && own != "bias";
        return name == "operands" || (name == "input" ? slot == op.dataSlot() : name == own);
    }

    const std::vector<ValueId>& tensorsOf(Variable variable) const {
        const auto [entry, isNew] = _tensors.try_emplace(variable);
        std::vector<ValueId>& tensors = entry->second;
        const std::string& name = _target.tensorNames[variable.index()];
        if (!isNew)
            return tensors;
        for (const Slot slot : IdRange<Slot>{_node.operands.size()})
            if (_node.operands[slot] && isMeantBy(name, slot))
                tensors.push_back(_node.operands[slot]);
        if (name == "result" || name == "data")
            tensors.insert(tensors.end(), _node.results.begin(), _node.results.end());
        return tensors;
    }

    /// A dynamic dimension counts with the size that a file stores for it.
    Result<Evaluation> answerTo(const Question& question, std::size_t index) const {
        const std::string& name = _target.tensorNames[question.of.index()];
        const std::vector<ValueId>& tensors = tensorsOf(question.of);
        if (question.property == Property::Count)
            return evaluationOf(std::int64_t{std::ssize(name == "operands" ? _node.operands : tensors)});
        if (question.property == Property::Given)
            return evaluationOf(!tensors.empty());
        if (tensors.empty())
            return error("it has no such tensor");
        const Value& tensor = _model[tensors[std::min(index, tensors.size() - 1)]];
        if (question.property == Property::Static || !tensor.type.shape || isStatic(*tensor.type.shape))
            return answerAbout(tensor, name, question);
        Value stored = tensor;
        stored.type.shape = tflite::storedShapeOf(tensor);
        return answerAbout(stored, name, question);
    }

    Result<Evaluation> attributeFor(const Blank& blank) const {
        if (blank.name == "version")
            return evaluationOf(std::int64_t{versionOf(_model, _node).value_or(1)});
        const TableSpec* options = info(_node.op).options;
        const FieldSpec* field = options ? options->find(blank.name) : nullptr;
        if (!field)
            return error("it has no such attribute");
        return evaluationOf(attributeIn(_node, *field).value_or(Ints()));
    }

    const Target& _target;
    const Overlay& _model;
    const Node& _node;
    mutable std::map<Variable, std::vector<ValueId>> _tensors;
};

/// The type of an operator is that of its data, or else that of its result.
std::optional<ElementType> elementOfNode(const Overlay& model, const Node& node) {
    const Slot data = info(node.op).dataSlot();
    if (data < node.operands.size() && node.operands[data])
        return model[node.operands[data]].type.element;
    return node.results.empty() ? std::nullopt : std::optional(model[node.results[0]].type.element);
}

std::string listOfElements(const std::set<ElementType>& elements) {
    std::vector<std::string_view> names;
    std::ranges::transform(elements, std::back_inserter(names), [](ElementType one) { return info(one).name; });
    if (names.size() == 1)
        return std::string(names[0]);
    return fmt::format("{} or {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

} // namespace

std::optional<Refusal> Target::refusalOf(const Overlay& model, const Node& node) const {
    const OperatorKey key = OperatorKey::of(node);
    const auto kernel = kernels.find(key);
    if (kernel == kernels.end())
        return Refusal{Refusal::Kind::NoSuchOperator,
                       excuses.contains(key) ? excuses.at(key) : fmt::format("{} has no {}", name, titleOf(node))};

    const std::set<ElementType>& elements = kernel->second.elements;
    const std::optional<ElementType> element = elementOfNode(model, node);
    if (element == ElementType::Float32 && !elements.empty() && !elements.contains(*element) && !computesIn(*element))
        return Refusal{Refusal::Kind::ElementType, fmt::format("{} does not compute in f32", name)};
    if (element && !elements.empty() && !elements.contains(*element))
        return Refusal{Refusal::Kind::ElementType, fmt::format("{} has {} in {}, and not in {}", name, titleOf(node),
                                                               listOfElements(elements), info(*element).name)};

    const Examiner examiner(*this, model, node);
    for (const Shared<Limit>& limit : kernel->second.limits)
        if (examiner.passes(limit->test) == false)
            return Refusal{Refusal::Kind::Limit, limit->reason};

    const std::int32_t version = release ? versionOf(model, node).value_or(1) : 1;
    if (const tflite::Release needed = tflite::firstReleaseWith(node.op, version); release && needed > *release)
        return Refusal{Refusal::Kind::Limit,
                       fmt::format("version {} of {} came with TensorFlow Lite {}, and {} has {}", version,
                                   titleOf(node), fmt::join(needed, "."), name, fmt::join(*release, "."))};
    return std::nullopt;
}

double Target::bytesChargedFor(const Overlay& model, const Node& node, Charge::Span span) const {
    const auto kernel = kernels.find(OperatorKey::of(node));
    if (kernel == kernels.end())
        return 0;
    const Examiner examiner(*this, model, node);
    double bytes = 0;
    for (const Shared<Charge>& charge : kernel->second.charges) {
        if (charge->span != span || examiner.passes(charge->test) != true)
            continue;
        for (const double amount : examiner.valueOf(charge->bytes, 0).value_or(Evaluation()).numbers)
            bytes += std::max(amount, 0.0);
    }
    return bytes;
}

bool Target::computesIn(ElementType element) const {
    return std::ranges::any_of(std::array{Op::Add, Op::Conv2D, Op::FullyConnected}, [&](Op op) {
        const auto kernel = kernels.find({op});
        return kernel != kernels.end() &&
               (kernel->second.elements.empty() || kernel->second.elements.contains(element));
    });
}

} // namespace gs
