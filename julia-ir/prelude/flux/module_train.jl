# `Flux.Train`.

using Flux

export setup, train!
