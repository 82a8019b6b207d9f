#include "core/debugger/c_array.h"

#include "core/base/words.h"
#include "core/ops/attributes.h"
#include "core/target/costs.h"
#include "core/target/fit.h"

#include <algorithm>
#include <cmath>

namespace gs {
namespace {

constexpr std::size_t largestArray = 256 * limits::mebibyte;

std::string identifierFor(const std::filesystem::path& path) {
    std::string name = path.stem().string();
    const auto isLetter = [](char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; };
    std::ranges::replace_if(
        name, [&](char letter) { return !isLetter(letter) && (letter < '0' || letter > '9'); }, '_');
    return name.empty() || !isLetter(name[0]) ? "model_" + name : name;
}

std::string sourceOf(const Pieces& pieces, const std::string& name) {
    constexpr std::size_t bytesPerLine = 16;
    std::string text = fmt::format("{0}\n\nextern const unsigned char {1}_data[];\n"
                                   "alignas(16) const unsigned char {1}_data[] = {{",
                                   cArrayBanner, name);
    std::size_t count = 0;
    for (const Bytes& piece : pieces)
        for (const char byte : piece.view())
            fmt::format_to(std::back_inserter(text), "{}0x{:02x},", count++ % bytesPerLine == 0 ? "\n    " : " ",
                           static_cast<unsigned char>(byte));
    return text + "\n};\n";
}

/// A name stands in quotes, so that no backslash can carry the comment on to the next line.
std::string commentOnPorts(const Model& model) {
    const Graph& graph = model[model.mainGraph()];
    std::string text;
    for (const auto& [word, ports] : {std::pair("input", &graph.inputs), {"output", &graph.outputs}}) {
        for (std::size_t index = 0; index < ports->size(); ++index) {
            const Value& port = model[(*ports)[index]];
            text += fmt::format("// {}({}) is {}, {}", word, index, stringLiteral(shortenText(port.name)),
                                toString(port.type));
            if (const Quantization& given = port.quantization; given.scale.size() == 1 && given.zeroPoint.size() == 1)
                text += fmt::format(", with the scale {} and the zero point {}", given.scale[0], given.zeroPoint[0]);
            text += ".\n";
        }
    }
    return text;
}

/// A Needs is what a program must give the interpreter for a model.
struct Needs {
    std::set<std::string> registrations;
    /// These are the titles of operators that the target has no kernel for.
    std::set<std::string> ownKernels;
    std::set<std::pair<std::string, std::string>> variables;
};

Needs needsOf(const Model& model, const Target& target) {
    Needs needs;
    for (const GraphId graph : model.graphs()) {
        for (const NodeId id : model.nodesOf(graph)) {
            const Node& node = model[id];
            const auto kernel = target.kernels.find(OperatorKey::of(node));
            if (kernel != target.kernels.end() && !kernel->second.registration.empty())
                needs.registrations.insert(kernel->second.registration);
            else if (kernel != target.kernels.end() && node.op != Op::Custom)
                needs.registrations.insert(fmt::format("Add{}", info(node.op).title));
            else
                needs.ownKernels.insert(titleOf(node));
            if (node.op == Op::VarHandle)
                needs.variables.emplace(get(node, attr::container), get(node, attr::sharedName));
        }
    }
    return needs;
}

/// The estimate is good to a few hundredths.
double roomyArenaFor(const Arena& arena) {
    constexpr double kibibyte = 1024;
    return std::ceil(arena.neededBytes() * 1.03 / kibibyte + 0.5) * kibibyte;
}

std::string headerOf(const Model& model, const Target& target, const Arena& arena, const std::string& name,
                     std::size_t size) {
    const Needs needs = needsOf(model, target);
    std::string calls;
    for (const std::string& function : needs.registrations)
        calls += fmt::format("    if (resolver.{}() != 0) return false;\n", function);
    for (const std::string& title : needs.ownKernels)
        calls += fmt::format("    // The program must add a kernel of its own for {}.\n", stringLiteral(title));
    return fmt::format(
        R"({banner}
#pragma once

#include <cstddef>

{ports}extern const unsigned char {name}_data[];
constexpr std::size_t {name}_size = {size};

// Align the arena to 16 bytes. This size has room to spare with the reference kernels; others may need more.
constexpr std::size_t {name}_arena_size = {arena:.0f};
// Unless this is 0, give the interpreter MicroResourceVariables for so many.
constexpr int {name}_variable_count = {variables};

// The resolver is a tflite::MicroMutableOpResolver<{name}_operator_count>.
constexpr unsigned {name}_operator_count = {operators};

template <class Resolver>
bool {name}_add_operators([[maybe_unused]] Resolver& resolver) {{
{calls}    return true;
}}
)",
        fmt::arg("banner", cArrayBanner), fmt::arg("ports", commentOnPorts(model)), fmt::arg("name", name),
        fmt::arg("size", size), fmt::arg("arena", roomyArenaFor(arena)), fmt::arg("variables", needs.variables.size()),
        fmt::arg("calls", calls),
        fmt::arg("operators", std::max<std::size_t>(needs.registrations.size() + needs.ownKernels.size(), 1)));
}

} // namespace

Saved asCArray(const Saved& file, const Model& model, const Target& target, const std::filesystem::path& path) {
    const std::size_t size = totalSize(file.pieces);
    if (size > largestArray)
        fail("it takes {}, and the limit for a C array is {}", formatBytes(static_cast<double>(size)),
             formatBytes(largestArray));
    const std::string name = identifierFor(path);
    const Fit fit = fitOf(model, target);
    Saved saved{{Bytes::from(sourceOf(file.pieces, name))}, file.notices};
    saved.header = Bytes::from(headerOf(model, target, fit.arena, name, size));
    saved.arraySize = size;
    if (!fit.fits())
        saved.notices.push_back(fmt::format("It does not fit {}, in {}. The first: {}.", target.name,
                                            formatCount(fit.misfits.size(), "place"), fit.misfits[0].reason));
    return saved;
}

} // namespace gs
