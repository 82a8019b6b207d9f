#pragma once

#include "core/formats/format.h"
#include "core/ops/schema.h"

namespace gs::tflite {

/// A Flavour is what sets TFLite and Circle apart, beyond their schemas.
struct Flavour {
    Format format;
    std::string_view name;
    const char* identifier;
    std::int64_t version;
    /// This detail keeps any other version. Each flavour has its own, since its numbers mean nothing to the other.
    std::string_view versionDetail;
    const Schema& (*schema)();
};

constexpr Flavour tfliteFlavour{Format::TFLite, "TFLite", "TFL3", 3, "tflite_version", Schema::tflite};
constexpr Flavour circleFlavour{Format::Circle, "Circle", "CIR0", 0, "circle_version", Schema::circle};

constexpr const Flavour& flavourOf(Format format) {
    return format == Format::Circle ? circleFlavour : tfliteFlavour;
}

/// This stands in the one-byte operator code for all codes that do not fit there.
constexpr std::int64_t largeCodePlaceholder = 127;

} // namespace gs::tflite
