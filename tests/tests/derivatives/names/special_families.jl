# Special functions with an order or a shape, along their last argument.

using SpecialFunctions

const POSITIVE = (0.7, 2, 6)
const AROUND_ZERO = (0, -3, 1, 2.5)
const SHARES = (0.2, 0.5, 0.9)

# These only pass their arguments on, to functions that have entries.
#- besselj0 besselj1 bessely0 bessely1 besseljx besselyx besselh besselhx hankelh1 hankelh2 hankelh1x
#- hankelh2x sphericalbessely logabsbinomial

#? besselj by x -> besselj(1, x) at AROUND_ZERO

#? bessely besseli besselk besselix besselkx by x -> F(1.3, x) at POSITIVE

#? jinc at AROUND_ZERO

#? sphericalbesselj by x -> sphericalbesselj(1, x) at POSITIVE

#? airyai airybi airyaiprime airybiprime at AROUND_ZERO

#? airyaix airybix airyaiprimex airybiprimex at POSITIVE

#? gamma_inc gamma expint expintx by x -> F(1.5, x) at POSITIVE

#? expinti sinint cosint invdigamma at POSITIVE

#? gamma_inc_inv by p -> gamma_inc_inv(2.5, p, 1 - p) at SHARES
#? beta_inc beta_inc_inv by x -> F(2.5, 1.5, x) at SHARES

#? zeta eta at (-2.5, 0, 0.5, 3)
#? eta at (1, 1)
#? zeta polygamma by x -> (zeta(x + 1, x), polygamma(2, x)) at POSITIVE
#? ellipk ellipe at (0, -2, 0.6)

#? dawson erfi logerfcx faddeeva at (0, -1, 0.25, 2)
#? logerf by x -> logerf(x, 2x) at POSITIVE
