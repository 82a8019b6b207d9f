#include "core/rewrite/edit.h"

namespace gs {

Step Edit::asStep(StepNumber number) const {
    Step step{.number = number,
              .pass = &editPass(),
              .rule = rule,
              .graph = graph,
              .subject = subject,
              .patch = patch,
              .footprint = {.graph = graph},
              .verdict = Verdict::notChecked("the check is yet to run")};
    step.verdict.isPending = true;
    for (const Change<Node>& change : patch.nodes)
        if (change.before && change.after && change.before->attributes == change.after->attributes)
            step.footprint.bystanders.insert(change.id);
    return step;
}

const Pass& editPass() {
    static const Pass pass{
        "edit", "Your own changes. They may change the results, and do not fail an export for that.", {}};
    return pass;
}

std::span<const Rule> editRules() {
    static const std::vector<Rule> rules{
        {"delete", "Removes operators. The loose ends become inputs and outputs."},
        {"bypass", "Lets an operator's readers read its input."},
        {"rewire", "Lets an operand read another tensor."},
        {"insert", "Puts a new operator on an edge."},
        {"duplicate", "Adds a copy of operators, which reads the same tensors."},
        {"paste", "Adds operators from the text form."},
        {"set-attribute", "Changes one of an operator's attributes."},
        {"rename", "Renames a tensor, and its entries in signatures."},
        {"set-type", "Declares another element type or shape."},
        {"set-quantization", "Declares another scale or zero point."},
        {"set-values", "Gives a constant other values."},
        {"set-ports", "Adds, removes or reorders inputs and outputs."},
        {"cut", "Keeps what it takes to compute these outputs from these inputs."},
        {"set-batch", "Sets the first dimension of the inputs."},
    };
    return rules;
}

} // namespace gs
