#pragma once

#include "views/document/document.h"

#include <QWidget>

namespace gs::views {

/// The StateChoice asks what becomes of an unrolled layer's state. It shows only if the pipeline meets such a layer.
class StateChoice : public QWidget {
    Q_OBJECT

public:
    explicit StateChoice(Document& document);
};

} // namespace gs::views
