#pragma once

#include "core/formats/format.h"
#include "views/drawing/picture/scene.h"

#include <filesystem>

namespace gs::views {

enum class PictureFormat : std::uint8_t { Svg, Png, Pdf, Dot };

/// The file's extension decides the format.
Result<PictureFormat> pictureFormatFor(const std::filesystem::path& path);

enum class Arrangement : bool { Overlaid, SideBySide };

/// `pictureOf` makes a file of the whole diagram, with the canvas's look. The diagram must be laid out, unless the
/// format is DOT.
Result<Saved> pictureOf(const Diagram& diagram, PictureFormat format, Arrangement arrangement, const Theme& theme);

} // namespace gs::views
