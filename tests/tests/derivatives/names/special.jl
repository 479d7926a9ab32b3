# Special functions, also where their formulas change.

using SpecialFunctions

const SEAMS = (0, -0.0, 1, -1, 1.5, 2, 4, 30)
const WHOLE = (0, 1, 2, 3, 10, -1, -0.5, 0.5, 1.05, -1.5)

#? erf by x -> (erf(x), erf(x, 2x), erf(1, x)) at SEAMS
#? erfc erfcx logerfc at SEAMS
#? erfinv at (0, -0.0, 1, -1, 0.5, -0.5)
#? erfcinv at (0, 1, 2, 0.5, 1.5)

#? gamma loggamma logabsgamma digamma trigamma at WHOLE
#? beta logbeta logabsbeta at ((1, 1), (1, 2), (0, 1), (0.5, 10), (3, 20), (-1.5, 2))

#- logfactorial
