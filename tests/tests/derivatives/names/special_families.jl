# Special functions with an order or a shape, along their last argument.

using SpecialFunctions

const POSITIVE = (0.7,)
const AROUND_ZERO = (0, -3)
const SHARES = (0.2,)

# A selection puts the derivatives on the tape, since XLA would compile these for minutes.
taped(x) = filter(!isnan, [x])[1]

# These only pass their arguments on, to functions that have entries.
#- besselj0 besselj1 bessely0 bessely1 besseljx besselyx besselh besselhx hankelh1 hankelh2 hankelh1x
#- hankelh2x sphericalbessely logabsbinomial

#? besselj by x -> besselj(1, taped(x)) at AROUND_ZERO
#? bessely besseli besselk besselix besselkx sphericalbesselj by x -> F(1.3, taped(x)) at POSITIVE
#? jinc airyai airybi airyaiprime airybiprime by F ∘ taped at AROUND_ZERO
#? airyaix airybix airyaiprimex airybiprimex by F ∘ taped at POSITIVE

#? gamma_inc gamma expint expintx by x -> F(1.5, taped(x)) at POSITIVE
#? expinti sinint cosint invdigamma by F ∘ taped at POSITIVE
#? gamma_inc_inv by p -> gamma_inc_inv(2.5, taped(p), 1 - p) at SHARES
#? beta_inc beta_inc_inv by x -> F(2.5, 1.5, taped(x)) at SHARES

#? zeta eta by F ∘ taped at (-2.5, 0)
#? eta by eta ∘ taped at (1,)
#? zeta polygamma by x -> (zeta(x + 1, x), polygamma(2, taped(x))) at POSITIVE
#? ellipk ellipe by F ∘ taped at (0, 0.6)
#? dawson erfi logerfcx faddeeva by F ∘ taped at (0, 2)
#? logerf by x -> logerf(x, 2 * taped(x)) at POSITIVE
