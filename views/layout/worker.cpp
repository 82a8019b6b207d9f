#include "views/layout/worker.h"

#include <gvc.h>
#include <sys/prctl.h>

#include <csignal>
#include <string>
#include <vector>

namespace gs::views {

int runLayoutWorker() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    GVC_t* const context = gvContext();
    Agraph_t* const graph = agread(stdin, nullptr);
    if (!graph || gvLayout(context, graph, "dot") != 0)
        return 1;
    std::vector<double> centres;
    while (Agnode_t* const node = agnode(graph, std::to_string(centres.size()).data(), 0))
        centres.push_back(ND_coord(node).x);
    return std::fwrite(centres.data(), sizeof(double), centres.size(), stdout) == centres.size() ? 0 : 1;
}

} // namespace gs::views
