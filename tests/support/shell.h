#pragma once

#include "core/formats/npy.h"

#include <QJsonObject>
#include <QTemporaryDir>

namespace gs::test {

/// A Shell runs the real program, in a folder of its own.
class Shell {
public:
    struct Ended {
        int status;
        QString out;
        QString err;
    };

    /// `before` is for the shell that starts the program.
    Ended graphstep(const QString& arguments, const QString& before = {}) const;

    /// This empties the folder.
    void startAfresh() { _folder = QTemporaryDir(); }
    QString at(const QString& name) const { return _folder.filePath(name); }
    /// The result is what report.json holds.
    QJsonObject report() const;

    void writeArray(const QString& name, const npy::Array& array) const;
    /// Without a shape, the array has one axis.
    void writeArray(const QString& name, Floats values, std::optional<Shape> shape = {}) const;
    npy::Array readArray(const QString& name) const;

private:
    QTemporaryDir _folder;
};

} // namespace gs::test
