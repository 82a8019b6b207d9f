#include "app/cli/help.h"

#include "core/debugger/options.h"

#include <algorithm>

namespace gs::cli {
namespace {

constexpr auto ownFlags = std::to_array<Flag>({
    {"apply-passes", "LIST", "Run these passes, separated by commas, in this order. PASS:N ends one after N steps."},
    {"output", "OUT", "Save the model. .tflite, .circle, .onnx, .gsir or .cc picks the format.", "o"},
    {"print", "", "Print the model as text, with large constants abbreviated."},
    {"summary", "", "Print the ports, the signatures, the operators with their versions, and the costs."},
    {"explain", "PASS", "Show each place where the pass applies or nearly does, with the reason."},
    {"diff", "OTHER", "Show how another model differs in structure, weights and results."},
    {"render", "OUT", "Draw the model, or the diff of a run or a comparison: .svg, .png, .pdf or .dot."},
    {"colour-by", "WHAT", "Colour the graph by family, type, multiply-adds, weights, memory, noise or target."},
    {"graph", "NAME", "Draw this graph, and not the main one. It may also be a signature's key, or a number."},
    {"gui", "", "Open the run in the window."},
    {"run", "DIR", "Run the model, and write DIR/output_0.npy and so on."},
    {"signature", "KEY", "Keep only this signature, as the main graph."},
    {"pin", "NAME=VALUE", "Make an input a constant: a number, or a .npy file. May be repeated."},
    {"inputs", "NAME[=1x490],...", "Cut the graph so that it begins at these tensors, or fix an input's shape."},
    {"outputs", "NAME,...", "Cut the graph so that it ends at these tensors."},
    {"rename", "OLD=NEW", "Rename a tensor, and its entries in signatures. May be repeated."},
    {"channels-last", "[NAME,...]", "Turn these ports from NCHW to NHWC, or all that have their channels first."},
    {"save-workspace", "FILE", "Keep the run as a .graphstep file, which opens like a model."},
    {"save-reproducer", "DIR", "Save the step that differs, or else the last one, as a small model."},
    {"rules", "FILE.gsrule", "Add a pass of your own rules, named after the file. May be repeated."},
    {"stop-after", "N", "Stop after step N. Steps count from 1."},
    {"require-checked", "", "Fail if a step or the whole model could not be checked."},
    {"forbid", "OP,...", "Fail, naming each place, if one of these operators remains."},
    {"report", "FILE", "Write the run as JSON. With -, it goes to standard output."},
    {"list-passes", "", "List the passes and their rules."},
    {"help", "", "Show this text.", "h"},
    {"version", "", "Show the version."},
});

/// The help has the flags under the job that they serve.
struct FlagGroup {
    std::string_view job;
    std::vector<std::string_view> flags;
};

const std::vector<FlagGroup> flagGroups{
    {"Look at a model", {"summary", "print", "run", "diff", "render", "colour-by", "graph", "gui"}},
    {"Cut and edit it", {"inputs", "outputs", "signature", "pin", "rename", "channels-last"}},
    {"Rewrite it", {"apply-passes", "list-passes", "rules", "disable-rules", "state", "allow-loss"}},
    {"Quantize it, and measure its accuracy", {"feed", "labels", "port-type", "min-snr"}},
    {"Fit it to a board, and save it", {"target", "strip", "output", "save-workspace"}},
    {"Find out why a rewrite fails", {"explain", "stop-after", "skip", "apply", "save-reproducer"}},
    {"Guard a release", {"require-checked", "forbid", "tolerance", "no-verify", "report"}},
    {"About Graphstep", {"help", "version"}},
};

constexpr std::string_view usage =
    R"(Graphstep draws a TFLite, Circle, ONNX or frozen TensorFlow model, and checks each step of its rewriting.

Usage:
  graphstep [MODEL]                             open the window
  graphstep MODEL --apply-passes LIST [-o OUT]  rewrite, check and save; without -o, a dry run
  graphstep MODEL -o OUT                        save again, or convert
  graphstep MODEL --print                       show the model as text
  graphstep MODEL --explain PASS                say where a pass applies, and why not elsewhere
  graphstep MODEL --target NAME                 say whether it runs on a board, and in how much memory
  graphstep A --diff B                          compare two models
  graphstep MODEL --render OUT                  draw a picture
)";

std::string describeFlag(const Flag& flag) {
    const std::string letter = flag.letter ? fmt::format("-{}, ", flag.letter) : "";
    return fmt::format("  {:<26}  {}\n", fmt::format("{}--{} {}", letter, flag.name, flag.valueName), flag.help);
}

std::string describePass(const Pass& pass) {
    std::string text = fmt::format("{:<18} {}\n", pass.name, pass.summary);
    // The cleanup has no rules but those of the other passes.
    if (pass.role != Pass::Role::Cleanup)
        for (const Rule* rule : pass.rules)
            text += fmt::format("    {:<30} {}\n", rule->name, rule->law);
    return text;
}

} // namespace

std::vector<Flag> allFlags() {
    std::vector<Flag> flags(ownFlags.begin(), ownFlags.end());
    for (const RunOption& option : runOptionTable())
        flags.push_back({option.flag, option.valueName, option.help});
    return flags;
}

std::string helpText() {
    std::string text(usage);
    const std::vector<Flag> flags = allFlags();
    for (const FlagGroup& group : flagGroups) {
        text += fmt::format("\n{}:\n", group.job);
        for (const std::string_view name : group.flags)
            text += describeFlag(*std::ranges::find(flags, name, &Flag::name));
    }
    return text + "\nExit status: 0 success, 1 a check failed or the models differ, 2 wrong usage or unusable input.\n";
}

std::string passList(const PassRegistry& registry, std::span<const Pass* const> own) {
    std::string text;
    for (const Pass* pass : registry.catalog())
        text += describePass(*pass);
    for (const Pass* pass : own)
        text += describePass(*pass);
    return text;
}

} // namespace gs::cli
