#include "views/inspector/values_dialog.h"

#include "core/formats/text/snippets.h"
#include "core/verify/verdict.h"
#include "views/drawing/words.h"
#include "views/panels/labels.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QPushButton>
#include <QTableView>
#include <QVBoxLayout>

namespace gs::views {
namespace {

class ValuesTable : public QAbstractTableModel {
public:
    ValuesTable(Weights weights, bool isEditable, QObject* parent)
        : QAbstractTableModel(parent), _weights(std::move(weights)), _rowShape(_weights.stored.shape()),
          _isEditable(isEditable) {
        if (_rowShape.size() > 1) {
            _columns = static_cast<std::size_t>(_rowShape.back());
            _rowShape.pop_back();
        }
        _rows = _weights.stored.count() / std::max<std::size_t>(_columns, 1);
    }

    bool isCutOff() const { return std::max(_rows, _columns) > mostLines; }

    void showReal(bool isReal) {
        _isReal = isReal;
        Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    }

    int rowCount(const QModelIndex& parent) const override { return linesOf(_rows, parent); }
    int columnCount(const QModelIndex& parent) const override { return linesOf(_columns, parent); }

    QVariant data(const QModelIndex& index, int role) const override {
        if (role == Qt::TextAlignmentRole)
            return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
        if ((role != Qt::DisplayRole && role != Qt::EditRole) || !index.isValid())
            return {};
        const std::size_t element = index.row() * _columns + index.column();
        const Number number = _isReal ? _weights.realAt(element) : _weights.storedAt(element);
        if (const auto* whole = std::get_if<std::int64_t>(&number))
            return QString::number(*whole);
        return _weights.stored.type.element == ElementType::Float64
                   ? qt(fmt::format("{}", toDouble(number)))
                   : qt(fmt::format("{}", static_cast<float>(toDouble(number))));
    }

    Qt::ItemFlags flags(const QModelIndex& index) const override {
        return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable,
                                                         index.isValid() && _isEditable && !_isReal);
    }

    bool setData(const QModelIndex& index, const QVariant& typed, int role) override {
        const auto parsed =
            text::parseElements(typed.toString().toStdString(), {_weights.stored.type.element, Shape{1, 1}});
        if (!index.isValid() || role != Qt::EditRole || !parsed)
            return false;
        std::string data(_weights.stored.data.view());
        const std::string_view element = parsed->second.view();
        _weights.stored.data = Bytes::from(std::move(
            data.replace((index.row() * _columns + index.column()) * element.size(), element.size(), element)));
        Q_EMIT dataChanged(index, index);
        return true;
    }

    const Bytes& stored() const { return _weights.stored.data; }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (role != Qt::DisplayRole)
            return {};
        return orientation == Qt::Horizontal ? QString::number(section) : qt(positionOf(section, _rowShape));
    }

private:
    /// A view cannot scroll through more.
    static constexpr std::size_t mostLines = 1'000'000;

    static int linesOf(std::size_t count, const QModelIndex& parent) {
        return parent.isValid() ? 0 : static_cast<int>(std::min(count, mostLines));
    }

    Weights _weights;
    Shape _rowShape;
    bool _isEditable;
    std::size_t _rows = 0;
    std::size_t _columns = 1;
    bool _isReal = false;
};

} // namespace

ValuesDialog::ValuesDialog(const QString& name, Weights weights, const Apply& apply, QWidget* parent)
    : QDialog(parent) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Values");
    resize(760, 520);
    QLabel* caption = plainLabel(name + "  ·  " + typeLabel(weights.stored.type));
    caption->setWordWrap(true);
    auto* real = new QCheckBox("Apply scale and zero point", this);
    real->setVisible(!weights.quantization.scale.empty());
    auto* values = new ValuesTable(std::move(weights), apply != nullptr, this);
    connect(real, &QCheckBox::toggled, values, &ValuesTable::showReal);
    if (values->isCutOff())
        caption->setText(caption->text() + "\nThe table ends after a million lines. A .npy file has them all.");

    auto* table = new QTableView;
    table->setAccessibleName("Values");
    table->setModel(values);
    table->setCornerButtonEnabled(false);
    table->verticalHeader()->setDefaultSectionSize(22);
    table->horizontalHeader()->setDefaultSectionSize(112);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::close);
    if (apply) {
        caption->setText(caption->text() + "\nDouble-click a value to change it.");
        connect(buttons->addButton(QDialogButtonBox::Apply), &QPushButton::clicked, this, [=, this] {
            const Result<void> applied = apply(values->stored());
            applied ? accept() : caption->setText(sentence(applied.error().message));
        });
    }
    auto* bottom = new QHBoxLayout;
    bottom->addWidget(real);
    bottom->addWidget(buttons);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(caption);
    layout->addWidget(table);
    layout->addLayout(bottom);
}

} // namespace gs::views
