#include "core/verify/inputs.h"

#include "core/base/words.h"
#include "core/ir/elements.h"
#include "core/ops/schedule.h"

#include <algorithm>

namespace gs {

Tensor drawTensor(Interpreter& interpreter, Random& random, const TensorType& type, Draw draw) {
    Shape shape = type.shape.value_or(Shape{});
    for (Dim& dim : shape)
        if (dim == dynamicDim)
            dim = draw.isUneven ? draw.dynamicSize++ : draw.dynamicSize;
    const auto [tensor, memory] = interpreter.allocate({type.element, std::move(shape)});
    const ElementType element = type.element;
    if (element == ElementType::Float32) {
        // A large tensor repeats itself, with a prime period that no stride shares.
        constexpr std::size_t period = 8191;
        const std::span values(reinterpret_cast<float*>(memory.data()), tensor.count());
        for (float& value : values.first(std::min(values.size(), period)))
            value = 2 * draw.spread * random.symmetric();
        for (std::size_t start = period; start < values.size(); start += period)
            std::ranges::copy(values.first(std::min(values.size() - start, period)), values.subspan(start).begin());
    } else if (isFloat(element) || element == ElementType::Bool ||
               (holdsNumbers(element) && info(element).bits >= 32)) {
        // Wide integers are mostly indices, so they stay small.
        const std::uint64_t range = element != ElementType::Bool && draw.spread > 1 ? 100 : 2;
        std::string bytes;
        while (bytes.size() < memory.size())
            appendNumber(bytes, element,
                         isFloat(element) ? Number(double{2 * random.symmetric()})
                                          : Number(static_cast<std::int64_t>(random.below(range))));
        std::ranges::copy(bytes, memory.begin());
    } else {
        for (std::uint8_t& byte : memory)
            byte = static_cast<std::uint8_t>(random.next());
    }
    return tensor;
}

Result<void> checkFeed(const Value& input, const Tensor& tensor) {
    if (!compatible(input.type, tensor.type))
        return error("it holds {}, but the input {} is {}", toString(tensor.type), inQuotes(input.name),
                     toString(input.type));
    return {};
}

Feed matchFeedToInputs(const Model& model, Feed feed) {
    std::erase_if(feed, [&](const auto& entry) {
        return std::ranges::count(model[model.graphs()[0]].inputs, entry.first) == 0 ||
               !checkFeed(model[entry.first], entry.second);
    });
    return feed;
}

Feed record(const Model& model, GraphId graph, Feed feed, const Budget& budget) {
    Interpreter interpreter(budget);
    // Node by node, so that one without a kernel hides only what depends on it.
    for (const NodeId id : schedule(model, graph)) {
        capture([&] {
            const Program program = Program::ofNodes(model, {id}, {});
            std::vector<Tensor> inputs;
            for (const Program::Register place : program.inputs()) {
                if (!feed.contains(program[place].id))
                    return;
                inputs.push_back(feed[program[place].id]);
            }
            interpreter.run(program, inputs, [&](ValueId value, const Tensor& tensor) { feed[value] = tensor; });
        });
    }
    return feed;
}

} // namespace gs
