#pragma once

#include <QString>

#include <vector>

namespace gs::views {

/// A Phrase is a piece of a line.
struct Phrase {
    QString text;
    /// This is set if the other line lacks it.
    bool differs = false;
};

/// The phrases make up the line. Those that do not differ are the most words that both lines have in one order.
std::vector<Phrase> markDifferences(const QString& line, const QString& other);

} // namespace gs::views
