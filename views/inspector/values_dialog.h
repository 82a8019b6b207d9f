#pragma once

#include "core/interpreter/weights.h"

#include <QDialog>

namespace gs::views {

/// All elements of a constant, with its last dimension across. It deletes itself when it is closed.
class ValuesDialog : public QDialog {
    Q_OBJECT

public:
    using Apply = std::function<Result<void>(const Bytes& data)>;

    /// With `apply`, stored values can be typed over.
    ValuesDialog(const QString& name, Weights weights, const Apply& apply, QWidget* parent);
};

} // namespace gs::views
