#include "core/debugger/port_options.h"

#include "core/base/words.h"
#include "core/edit/edits.h"
#include "core/formats/disk.h"
#include "core/formats/npy.h"
#include "core/formats/text/snippets.h"

#include <algorithm>

namespace gs {
namespace {

class PortEditor {
public:
    explicit PortEditor(Model& model) : _model(model), _main(model.mainGraph()) {}

    Edits run(const PortOptions& options) {
        if (options.signature)
            take("signature", edit::keepSignature(_model, *options.signature));
        for (const std::string& assignment : options.pins)
            pin(assignment);
        const std::vector<ValueId> inputs = tensorsIn("inputs", options.inputs);
        const std::vector<ValueId> outputs = tensorsIn("outputs", options.outputs);
        if (!inputs.empty() || !outputs.empty())
            take(inputs.empty() ? "outputs" : "inputs", edit::cut(_model, _main, inputs, outputs));
        setInputTypes();
        if (!options.turnings.empty())
            putChannelsLast(options.turnings);
        for (const std::string& renaming : options.renamings)
            rename(renaming);
        return std::move(_edits);
    }

private:
    void take(const char* option, Result<Edit> made) {
        if (!made && made.error().kind == ErrorKind::NothingToChange)
            return;
        if (!made)
            fail("--{}: {}", option, made.error().message);
        _model.apply(made->patch);
        _edits.push_back(share(std::move(*made)));
    }

    /// By their own names, or else by those in signatures.
    std::set<ValueId> findTensors(std::string_view name) const {
        std::set<ValueId> found;
        for (const ValueId id : _model.valuesOf(_main))
            if (_model[id].name == name)
                found.insert(id);
        // As TensorFlow spells a node's first result.
        if (found.empty() && name.ends_with(":0"))
            return findTensors(name.substr(0, name.size() - 2));
        const bool hasOwn = !found.empty();
        forEachEntry([&](const Signature::Port& entry) {
            if (!hasOwn && entry.name == name)
                found.insert(entry.value);
        });
        return found;
    }

    void forEachEntry(const std::function<void(const Signature::Port&)>& visit) const {
        for (const Signature& signature : _model.manifest().signatures)
            for (const auto* entries : {&signature.inputs, &signature.outputs})
                if (signature.graph == _main)
                    std::ranges::for_each(*entries, visit);
    }

    ValueId tensorNamed(const char* option, std::string_view name) const {
        const std::set<ValueId> found = findTensors(name);
        if (found.size() > 1)
            fail("--{}: {} tensors are named {}", option, found.size(), inQuotes(name));
        if (!found.empty())
            return *found.begin();
        std::vector<std::string_view> names;
        forEachEntry([&](const Signature::Port& entry) { names.push_back(entry.name); });
        for (const bool isConstant : {false, true})
            for (const ValueId id : _model.valuesOf(_main))
                if (_model[id].data.has_value() == isConstant)
                    names.push_back(_model[id].name);
        fail("--{}: the main graph has no tensor {}.{}", option, inQuotes(name), suggestion(name, names, 3));
    }

    /// A name may hold a comma or an equals sign itself, so the longest that fits counts.
    std::vector<ValueId> tensorsIn(const char* option, const std::vector<std::string>& lists) {
        std::vector<ValueId> tensors;
        for (std::string_view rest : lists) {
            do {
                std::size_t end = rest.size();
                while (end > rest.find_first_of(",=") && findTensors(rest.substr(0, end)).empty())
                    end = rest.find_last_of(",=", end - 1);
                const ValueId tensor = tensorNamed(option, rest.substr(0, end));
                if (std::ranges::count(tensors, tensor) > 0)
                    fail("--{} names {} twice", option, inQuotes(rest.substr(0, end)));
                tensors.push_back(tensor);
                rest.remove_prefix(end);
                const std::string_view shape = rest.substr(0, rest.find(','));
                if (!shape.empty())
                    noteShape(option, tensor, shape.substr(1));
                rest.remove_prefix(std::min(shape.size() + 1, rest.size()));
            } while (!rest.empty());
        }
        return tensors;
    }

    void noteShape(std::string_view option, ValueId tensor, std::string_view shape) {
        const Result<TensorType> type = text::parseType(shape, _model[tensor].type.element);
        if (!type || option != "inputs")
            fail("--{}: {} is no shape for an input, as 1x490 is", option, inQuotes(shape));
        _types[tensor] = *type;
    }

    void setInputTypes() {
        edit::InputShapes shapes;
        for (const auto& [input, type] : _types) {
            if (type.shape && type.element == _model[input].type.element)
                shapes[input] = *type.shape;
            else
                take("inputs", edit::setType(_model, input, type));
        }
        Result<std::vector<Edit>> edits = edit::setInputShapes(_model, _main, shapes);
        if (!edits)
            fail("--inputs: {}", edits.error().message);
        for (Edit& made : *edits)
            take("inputs", std::move(made));
    }

    void putChannelsLast(std::vector<std::string> lists) {
        const bool takesAll = std::erase(lists, "") > 0;
        std::vector<ValueId> ports = tensorsIn("channels-last", lists);
        for (const ValueId port : takesAll ? edit::portsWithChannelsFirst(_model, _main) : std::vector<ValueId>())
            if (std::ranges::count(ports, port) == 0)
                ports.push_back(port);
        if (ports.empty())
            fail("--channels-last: no input or output is seen to have its channels first. Name those that do.");
        take("channels-last", edit::putChannelsLast(_model, _main, ports));
    }

    /// The result is the tensor before the equals sign, and the text behind it.
    std::pair<ValueId, std::string> splitAssignment(const char* option, const char* form,
                                                    const std::string& text) const {
        std::size_t equals = text.rfind('=');
        if (equals == std::string::npos)
            fail("--{} takes {}, not {}", option, form, inQuotes(text));
        while (equals > text.find('=') && findTensors(text.substr(0, equals)).empty())
            equals = text.rfind('=', equals - 1);
        return {tensorNamed(option, text.substr(0, equals)), text.substr(equals + 1)};
    }

    void rename(const std::string& assignment) {
        const auto [tensor, name] = splitAssignment("rename", "OLD=NEW", assignment);
        take("rename", edit::rename(_model, tensor, name));
    }

    void pin(const std::string& assignment) {
        const auto [tensor, value] = splitAssignment("pin", "NAME=VALUE", assignment);
        if (!hasSuffix(value, ".npy"))
            return take("pin", edit::pin(_model, tensor, value));
        const Result<npy::Array> array = npy::read(orFail(readFile(value, limits::sampleBytes)));
        if (!array)
            throw Failure(errorInFile(value, array.error()));
        take("pin", edit::pin(_model, tensor, Tensor{array->type, array->data}));
    }

    Model& _model;
    GraphId _main;
    std::map<ValueId, TensorType> _types;
    Edits _edits;
};

} // namespace

Result<Edits> makePortEdits(const PortOptions& options, Model& model) {
    return capture([&] { return PortEditor(model).run(options); });
}

} // namespace gs
