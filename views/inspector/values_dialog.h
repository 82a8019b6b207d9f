#pragma once

#include "core/verify/weights.h"

#include <QDialog>

namespace gs::views {

/// All elements of a constant, with its last dimension across. It deletes itself when it is closed.
class ValuesDialog : public QDialog {
    Q_OBJECT

public:
    ValuesDialog(const QString& name, Weights weights, QWidget* parent);
};

} // namespace gs::views
