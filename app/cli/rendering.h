#pragma once

#include "app/cli/command.h"
#include "app/cli/console.h"
#include "core/debugger/target_report.h"
#include "core/debugger/viewpoint.h"

namespace gs::cli {

/// A PictureSource is what `--render` draws.
struct PictureSource {
    const Model& model;
    /// If this is set, the picture is the diff of this patch, which led to the model.
    const Patch* patch = nullptr;
    /// This is called only for the colouring that needs it.
    std::function<Result<Shared<Measurements>>()> measureNoise;
    /// A workspace's view decides what the command leaves open.
    std::optional<Viewpoint> viewpoint;
    /// This is null unless a target is chosen.
    Shared<TargetReport> fit;
};

/// This throws a Failure if the picture cannot be written.
void render(const Command& command, const PictureSource& source, Console& console);

} // namespace gs::cli
