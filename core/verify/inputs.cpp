#include "core/verify/inputs.h"

#include "core/base/words.h"
#include "core/data/real_values.h"
#include "core/ir/elements.h"
#include "core/ops/schedule.h"

#include <algorithm>

namespace gs {

namespace {

using Memory = std::span<std::uint8_t>;

/// A large tensor repeats itself after this many elements. The number is prime, so that no stride shares it.
constexpr std::size_t period = 8191;

void repeatFirstPeriod(Memory memory, std::size_t width) {
    const std::size_t size = period * width;
    for (std::size_t start = size; start < memory.size(); start += size)
        std::ranges::copy(memory.first(std::min(memory.size() - start, size)), memory.subspan(start).begin());
}

void fillAtRandom(Memory memory, ElementType element, Random& random, float spread) {
    if (element == ElementType::Float32 || element == ElementType::Complex64) {
        const std::span values(reinterpret_cast<float*>(memory.data()), memory.size() / sizeof(float));
        for (float& value : values.first(std::min(values.size(), period)))
            value = 2 * spread * random.symmetric();
        repeatFirstPeriod(memory, sizeof(float));
    } else if (isFloat(element) || element == ElementType::Bool ||
               (holdsNumbers(element) && info(element).bits >= 32)) {
        // Wide integers are mostly indices, so they stay small.
        const std::uint64_t range = element != ElementType::Bool && spread > 1 ? 100 : 2;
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
}

void fillAsAimed(Memory memory, const TensorType& type, Random& random, const Draw& draw) {
    const std::size_t width = widthOf(type.element);
    const Bytes pool = draw.aim == Draw::Aim::EndsOfRange ? draw.landmarks->endsOf(type.element)
                                                          : draw.landmarks->elementsAround(type.element);
    const std::size_t choices = pool.size() / width;
    for (std::size_t index = 0; index < std::min(memory.size() / width, period); ++index) {
        const std::size_t choice =
            draw.aim == Draw::Aim::LandmarksInOrder ? (draw.firstLandmark + index) % choices : random.below(choices);
        std::copy_n(pool.data() + choice * width, width, memory.subspan(index * width).begin());
    }
    repeatFirstPeriod(memory, width);

    const std::size_t rowSize =
        type.shape->empty() ? memory.size() : static_cast<std::size_t>(type.shape->back()) * width;
    if (draw.aim == Draw::Aim::ScatteredLandmarks && rowSize < memory.size())
        std::ranges::fill(memory.first(rowSize), 0);
}

} // namespace

Tensor drawTensor(Interpreter& interpreter, Random& random, const TensorType& type, Draw draw) {
    Shape shape = type.shape.value_or(Shape{});
    for (Dim& dim : shape)
        if (dim == dynamicDim)
            dim = draw.isUneven ? draw.dynamicSize++ : draw.dynamicSize;
    const auto [tensor, memory] = interpreter.allocate({type.element, std::move(shape)});
    if (draw.aim == Draw::Aim::Anywhere || !holdsNumbers(type.element) || type.element == ElementType::Bool)
        fillAtRandom(memory, type.element, random, draw.spread);
    else if (draw.aim == Draw::Aim::Zeros)
        std::ranges::fill(memory, 0);
    else
        fillAsAimed(memory, tensor.type, random, draw);
    return tensor;
}

Tensor drawLikely(Interpreter& interpreter, Random& random, const Value& value) {
    Tensor drawn = drawTensor(interpreter, random, value.type, {});
    drawn.scales = scalesOf(value);
    const std::optional<Grid> grid = Grid::of(value);
    const float below = grid ? -grid->leastReal() : 0;
    const float above = grid ? grid->mostReal() : 0;
    if (std::min(below, above) <= std::max(below, above) / 4)
        return drawn;

    // A range around zero was calibrated on rare peaks. Samples that fill it evenly would overdrive every layer.
    Floats bell(drawn.count());
    for (float& real : bell)
        real = (random.symmetric() + random.symmetric() + random.symmetric()) * std::min(below, above) / 4;
    return convertFor(value, {{ElementType::Float32, drawn.shape()}, Bytes::from(std::move(bell))}).tensor;
}

Feed drawLikelyFeed(const Model& model) {
    Interpreter interpreter;
    Random random(0);
    Feed feed;
    for (const ValueId input : model[model.mainGraph()].inputs)
        feed[input] = drawLikely(interpreter, random, model[input]);
    return feed;
}

Result<void> checkFeed(const Value& input, const Tensor& tensor) {
    if (!compatible(input.type, tensor.type))
        return error("it holds {}, but the input {} is {}", toString(tensor.type), inQuotes(input.name),
                     toString(input.type));
    return {};
}

Feed matchFeedToInputs(const Model& model, Feed feed) {
    for (auto& [input, tensor] : feed) {
        const bool isReal = isFloat(tensor.type.element) || Grid::of(tensor.type.element, tensor.quantization());
        if (isReal && model.find(input) && holdsRealValues(model[input]) &&
            tensor.type.element != model[input].type.element)
            tensor = convertFor(model[input], tensor).tensor;
    }
    std::erase_if(feed, [&](const auto& entry) {
        return std::ranges::count(model[model.mainGraph()].inputs, entry.first) == 0 ||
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
