#pragma once

#include "core/rewrite/pipeline.h"

#include <array>

namespace gs {

/// The Colouring is what the colours of a graph's cards tell. Workspaces store these numbers.
enum class Colouring : std::uint8_t { Family, Type, MultiplyAdds, Weights, Memory, Noise, Target };

struct ColouringInfo {
    Colouring id;
    /// The command line uses this name.
    std::string_view name;
    std::string_view title;
};

inline constexpr auto colourings = std::to_array<ColouringInfo>({
    {Colouring::Family, "family", "Family"},
    {Colouring::Type, "type", "Element type"},
    {Colouring::MultiplyAdds, "multiply-adds", "Multiply-adds"},
    {Colouring::Weights, "weights", "Weights"},
    {Colouring::Memory, "memory", "Memory"},
    {Colouring::Noise, "noise", "Noise"},
    {Colouring::Target, "target", "Target"},
});

inline const ColouringInfo& info(Colouring colouring) {
    return colourings[static_cast<std::size_t>(colouring)];
}

Result<Colouring> parseColouring(std::string_view name);

/// This runs a model beside the original that steps have made it of, and gives each tensor's signal-to-noise ratio.
Result<Shared<Measurements>> measureNoise(const Model& original, const Model& model, const RunOptions& options);

} // namespace gs
