#pragma once

#include "core/base/limits.h"
#include "core/base/random.h"
#include "core/interpreter/program.h"

#include <atomic>
#include <stop_token>

namespace gs {

/// This is what touching one element costs, next to a multiply-add of a matrix product.
constexpr double workPerElement = 40;

/// A Budget is what one invocation may take. Work is counted, not timed, so that the same run always ends the same way.
struct Budget {
    /// Work is counted in multiply-adds of a matrix product. Other work is charged at what it costs next to those.
    double work = 4e11;
    std::size_t bytes = 2048 * limits::mebibyte;
    std::stop_token stop;
};

/// An Interpreter runs programs, and holds the state that they leave behind.
class Interpreter {
public:
    using Observer = std::function<void(ValueId, const Tensor&)>;
    enum class Jitter : bool { ResultsOnly, InputsToo };

    /// Portable matrix products are slow, and give the same bits on every processor.
    enum class Products : bool { Fast, Portable };

    explicit Interpreter(Budget budget = {}, Products products = Products::Fast)
        : _budget(std::move(budget)), _products(products) {}

    /// This fails with bad input if the program is at fault, and as unsupported if Graphstep is.
    std::vector<Tensor> invoke(const Program& program, std::span<const Tensor> inputs, const Observer& observe = {});

    /// As in TFLite's call of that name, variable tensors become zero, and resource variables stay.
    void resetVariables() { _variables.clear(); }
    /// From now on, every computed float is moved by about its last bit, to show what rounding alone can do.
    void jitter(std::uint64_t seed, Jitter what) {
        _jitter.emplace(seed);
        _jittersInputs = what == Jitter::InputsToo;
    }
    /// This is the work of the last invocation.
    double spent() const { return _spent; }

    // The rest is for kernels.
    std::vector<Tensor> run(const Program& program, std::span<const Tensor> inputs, const Observer& observe = {});
    Products products() const { return _products; }
    bool isCancelled() const { return _budget.stop.stop_requested(); }
    void spend(double work);
    /// A tensor counts against the budget for as long as it lives.
    std::pair<Tensor, std::span<std::uint8_t>> allocate(TensorType type);
    Tensor zeros(TensorType type);
    void setVariable(ValueId id, Tensor tensor) { _variables[id] = std::move(tensor); }
    std::uint64_t resourceNamed(const std::string& name);
    std::optional<Tensor>& resource(std::uint64_t handle);
    /// The result is true once for each graph.
    bool isFirstRunOf(GraphId graph) { return _initialisers.insert(graph).second; }

private:
    using Registers = std::vector<std::optional<Tensor>>;

    const Tensor* read(const Program& program, Program::Register place, Registers& registers);
    void execute(const Program& program, const Program::Instruction& instruction, Registers& registers);
    Tensor addJitter(const Tensor& tensor);

    Budget _budget;
    Products _products;
    double _spent = 0;
    /// Tensors may outlive the interpreter, and be let go on another thread.
    std::shared_ptr<std::atomic<std::size_t>> _liveBytes = std::make_shared<std::atomic<std::size_t>>(0);
    std::optional<Random> _jitter;
    bool _jittersInputs = false;
    std::map<ValueId, Tensor> _variables;
    std::set<ValueId> _initialised;
    std::set<GraphId> _initialisers;
    std::map<std::string, std::uint64_t> _resourceHandles;
    std::vector<std::optional<Tensor>> _resources;
};

/// This computes the results of a node whose operands are all constant, with portable products. It fails as an
/// Interpreter does.
std::vector<Tensor> evaluate(const Model& model, NodeId node);

} // namespace gs
