graphstep_library(gs_passes
    SOURCES catalog.cpp batchnorm/chains.cpp batchnorm/into_layer.cpp batchnorm/into_next.cpp batchnorm/norm.cpp
            common/clamps.cpp common/dimensions.cpp common/guards.cpp fold/constants.cpp
            lower_tf/dilation.cpp lower_tf/einsum.cpp lower_tf/formulas.cpp lower_tf/idioms.cpp
            lower_tf/guards.cpp lower_tf/layers.cpp lower_tf/slices.cpp lower_tf/table.cpp lower_tf/twins.cpp
            recurrent/counters.cpp
            recurrent/gru.cpp recurrent/loops.cpp recurrent/lstm.cpp recurrent/lstm_cell.cpp recurrent/rnn.cpp
            recurrent/sequence.cpp recurrent/states.cpp reshape/reshapes.cpp reshape/transposes.cpp
            tidy/activations.cpp tidy/duplicates.cpp tidy/identities.cpp tidy/parts.cpp
    USES gs_language)
