#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/mapping.h"

#include <unsupported/Eigen/FFT>

namespace gs::kernels {
namespace {

using Complex = std::complex<float>;
using Line = std::vector<std::complex<double>>;

Line transformLine(Eigen::FFT<double>& transform, const Line& line) {
    Line spectrum = line;
    if (line.size() > 1)
        transform.fwd(spectrum, line);
    return spectrum;
}

/// Each matrix is cut or padded with zeros to the lengths. Half of each row's spectrum tells the rest, and is left out.
void transformMatrices(Call& call) {
    const Ints lengths = call.integers(fourier::lengths);
    const Dim givenRows = call.shape(fourier::input).end()[-2];
    const Dim givenColumns = call.shape(fourier::input).back();
    const Dim rows = lengths[0];
    const Dim columns = call.resultShape().back();
    const auto input = call.in<float>(fourier::input);
    const auto result = call.out<Complex>();
    call.interpreter().spend(32 * workPerElement * static_cast<double>(result.size()));

    Eigen::FFT<double> transform;
    for (Dim matrix = 0; matrix * rows * columns < std::ssize(result); ++matrix) {
        std::vector<Line> byColumn(static_cast<std::size_t>(columns), Line(static_cast<std::size_t>(rows)));
        for (Dim row = 0; row < std::min(rows, givenRows); ++row) {
            Line line(static_cast<std::size_t>(lengths[1]));
            std::copy_n(input.data() + (matrix * givenRows + row) * givenColumns, std::min(lengths[1], givenColumns),
                        line.begin());
            line = transformLine(transform, line);
            for (Dim column = 0; column < columns; ++column)
                byColumn[column][row] = line[column];
        }
        for (Dim column = 0; column < columns; ++column)
            for (Dim row = 0; const std::complex<double> number : transformLine(transform, byColumn[column]))
                result[(matrix * rows + row++) * columns + column] = Complex(number);
    }
}

template <auto function>
void mapComplex(Call& call) {
    const auto input = call.in<Complex>(unary::input);
    mapElements(call, input, call.out<float>(), function);
}

} // namespace

void addSpectra(KernelTable& table) {
    table.add(ElementType::Float32, {{Op::RFFT2D, transformMatrices}});
    table.add(ElementType::Complex64, {
                                          {Op::ComplexAbs, mapComplex<[](Complex z) { return std::abs(z); }>},
                                          {Op::Real, mapComplex<[](Complex z) { return z.real(); }>},
                                          {Op::Imag, mapComplex<[](Complex z) { return z.imag(); }>},
                                      });
}

} // namespace gs::kernels
