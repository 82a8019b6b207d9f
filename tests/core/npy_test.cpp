#include "core/formats/npy.h"
#include "tests/support/suite.h"

namespace gs::test {

class NpyTest : public QObject {
    Q_OBJECT

    static Result<npy::Array> read(const std::string& header, const std::string& data) {
        return npy::read(
            Bytes::from(std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + data));
    }

    static std::string errorOf(const std::string& header, const std::string& data) {
        const auto array = read(header, data);
        return array ? "it reads" : array.error().message;
    }

private Q_SLOTS:
    void readsWhatNumPyWrites() {
        const npy::Array array =
            orFail(read("{'descr': '|i1', 'fortran_order': False, 'shape': (2, 3), }\n", "abcdef"));
        QCOMPARE(toString(array.type), "i8[2,3]");
        QCOMPARE(array.data.view(), "abcdef");
    }

    void writesWhatNumPyReads() {
        const Bytes file = joinPieces(orFail(npy::write({{ElementType::Float32, Shape{1}}, Bytes::from(Floats{1})})));
        GS_CONTAINS(file.view().substr(10, 60), "{'descr': '<f4', 'fortran_order': False, 'shape': (1,");
        QCOMPARE(file.size() % 64, sizeof(float));
        QCOMPARE(file.load<float>(file.size() - sizeof(float)), 1.0F);
    }

    void refusesWhatItWouldMisread() {
        GS_CONTAINS(errorOf("{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }", "abcd"), "byte");
        GS_CONTAINS(errorOf("{'descr': '|O', 'fortran_order': False, 'shape': (), }", "abcd"), "|O");
        GS_CONTAINS(errorOf("{'descr': '<f4', 'fortran_order': False, 'shape': (99999999999, 99999999999), }", ""),
                    "shape");
    }
};
GS_SUITE(NpyTest, "npy");

} // namespace gs::test

#include "npy_test.moc"
