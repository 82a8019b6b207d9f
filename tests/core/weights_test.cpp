#include "core/interpreter/weights.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

class WeightsTest : public QObject {
    Q_OBJECT

    template <class T>
    static Value constant(ElementType element, Shape shape, std::vector<T> data, Quantization quantization = {}) {
        return {.type = {element, std::move(shape)},
                .quantization = std::move(quantization),
                .data = Bytes::from(std::move(data))};
    }

    static std::vector<double> realValuesOf(const Value& value) {
        const Weights weights = orFail(weightsOf(value));
        std::vector<double> values(weights.stored.count());
        for (std::size_t index = 0; index < values.size(); ++index)
            values[index] = weights.realAt(index);
        return values;
    }

private Q_SLOTS:
    void statisticsLeaveOutWhatIsNotFinite() {
        const Statistics found =
            statisticsOf(orFail(weightsOf(constant<float>(ElementType::Float32, {6}, {0, 4, NAN, 0, 4, -INFINITY}))));
        QCOMPARE(found.least, 0.0);
        QCOMPARE(found.most, 4.0);
        QCOMPARE(found.mean, 2.0);
        QCOMPARE(found.deviation, 2.0);
        QCOMPARE(found.zeros, 2U);
        QCOMPARE(found.notFinite, 2U);
        QCOMPARE(found.histogram.front(), 2U);
        QCOMPARE(found.histogram.back(), 2U);
    }

    void eachChannelHasItsScale() {
        const std::vector<std::int8_t> stored{1, 2, 3, 4};
        QCOMPARE(realValuesOf(constant(ElementType::Int8, {2, 2}, stored, {{2, 10}, {0, 1}, 0})),
                 (std::vector<double>{2, 4, 20, 30}));
        QCOMPARE(realValuesOf(constant(ElementType::Int8, {2, 2}, stored, {{2, 10}, {0, 1}, 1})),
                 (std::vector<double>{2, 10, 6, 30}));
    }

    void fourBitsHaveTheirSign() {
        QCOMPARE(realValuesOf(constant<std::uint8_t>(ElementType::Int4, {4}, {0xf7, 0x08})),
                 (std::vector<double>{7, -1, -8, 0}));
    }

    void stringsAreDeclined() {
        QCOMPARE(weightsOf(constant<std::int32_t>(ElementType::String, {0}, {0, 8})).error().message,
                 "its elements are not plain numbers");
    }
};
GS_SUITE(WeightsTest, "weights");

} // namespace gs::test

#include "weights_test.moc"
