# `Flux.Optimise`, where older code finds the training loop and the rules.

using Flux

export train!, update!
