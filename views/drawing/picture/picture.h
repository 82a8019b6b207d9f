#pragma once

#include "core/formats/format.h"
#include "views/drawing/layout/panes.h"
#include "views/drawing/picture/scene.h"

#include <filesystem>

namespace gs::views {

enum class PictureFormat : std::uint8_t { Svg, Png, Pdf, Dot };

/// The file's extension decides the format.
Result<PictureFormat> pictureFormatFor(const std::filesystem::path& path);

/// `pictureOf` makes a file of the whole panes, with the canvas's look. They must be laid out, unless the
/// format is DOT.
Result<Saved> pictureOf(const Panes& panes, PictureFormat format, const Theme& theme);

} // namespace gs::views
