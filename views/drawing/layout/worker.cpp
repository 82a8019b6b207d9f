#include "views/drawing/layout/worker.h"

#include "views/drawing/layout/band.h"

#include <gvc.h>
#include <sys/prctl.h>

#include <cmath>
#include <csignal>

namespace gs::views {

int runLayoutWorker() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    GVC_t* const context = gvContext();
    while (const std::optional<Band> band = Band::readFrom(stdin)) {
        Agraph_t* const graph = agmemread(band->toDot().c_str());
        if (!graph || gvLayout(context, graph, "dot") != 0)
            return 1;
        BandPlacement centres;
        for (const Band::MemberId member : band->members.ids()) {
            Agnode_t* const node = agnode(graph, std::to_string(member.index()).data(), 0);
            centres.add(static_cast<std::int32_t>(std::lround(ND_coord(node).x)));
        }
        std::fwrite(centres.data(), sizeof(std::int32_t), centres.size(), stdout);
        std::fflush(stdout);
        gvFreeLayout(context, graph);
        agclose(graph);
    }
    return 0;
}

} // namespace gs::views
