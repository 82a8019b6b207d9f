#pragma once

#include "core/interpreter/weights.h"

#include <QDialog>

namespace gs::views {

/// The ValuesDialog shows all elements of a constant, with its last dimension across. It deletes itself when it is
/// closed.
class ValuesDialog : public QDialog {
    Q_OBJECT

public:
    using Apply = std::function<Result<void>(const Bytes& data)>;

    /// If `apply` is given, the user can type over the stored values.
    ValuesDialog(const QString& name, Weights weights, const Apply& apply, QWidget* parent);
};

} // namespace gs::views
