# Bessel's functions of a real argument, and their derivatives.

besselj(ν::Float64, x::Float64) =
    with_last_slope(besselj_value, _ -> (besselj(ν - 1, x) - besselj(ν + 1, x)) / 2, ν, x)
bessely(ν::Float64, x::Float64) =
    with_last_slope(bessely_value, _ -> (bessely(ν - 1, x) - bessely(ν + 1, x)) / 2, ν, x)

besseli(ν::Float64, x::Float64) = with_last_slope((ν, x) -> besseli_value(ν, x, false),
    _ -> (besseli(ν - 1, x) + besseli(ν + 1, x)) / 2, ν, x)
besselk(ν::Float64, x::Float64) = with_last_slope((ν, x) -> besselk_value(ν, x, false),
    _ -> -(besselk(ν - 1, x) + besselk(ν + 1, x)) / 2, ν, x)

besselix(ν::Float64, x::Float64) = with_last_slope((ν, x) -> besseli_value(ν, x, true),
    y -> (besselix(ν - 1, x) + besselix(ν + 1, x)) / 2 - sign(x) * y, ν, x)
besselkx(ν::Float64, x::Float64) = with_last_slope((ν, x) -> besselk_value(ν, x, true),
    y -> y - (besselkx(ν - 1, x) + besselkx(ν + 1, x)) / 2, ν, x)

besselj(ν::Real, x::Real) = all_in_float64(besselj, ν, x)
bessely(ν::Real, x::Real) = all_in_float64(bessely, ν, x)
besseli(ν::Real, x::Real) = all_in_float64(besseli, ν, x)
besselk(ν::Real, x::Real) = all_in_float64(besselk, ν, x)
besselix(ν::Real, x::Real) = all_in_float64(besselix, ν, x)
besselkx(ν::Real, x::Real) = all_in_float64(besselkx, ν, x)

# On the real axis their scale is 1.
besseljx(ν::Real, x::Real) = besselj(ν, x)
besselyx(ν::Real, x::Real) = bessely(ν, x)

besselj0(x::Real) = besselj(0, x)
besselj1(x::Real) = besselj(1, x)
bessely0(x::Real) = bessely(0, x)
bessely1(x::Real) = bessely(1, x)

hankel_sign(kind) =
    (kind == 1) | (kind == 2) ? 3 - 2kind : argument_error("Hankel's functions are of kind 1 or 2")

besselh(ν::Real, kind::Integer, x::Real) = Complex(besselj(ν, x), hankel_sign(kind) * bessely(ν, x))
besselhx(ν::Real, kind::Integer, x::Real) = besselh(ν, kind, x) * cis(-hankel_sign(kind) * x)
besselh(ν::Real, x::Real) = besselh(ν, 1, x)
besselhx(ν::Real, x::Real) = besselhx(ν, 1, x)
hankelh1(ν::Real, x::Real) = besselh(ν, 1, x)
hankelh2(ν::Real, x::Real) = besselh(ν, 2, x)
hankelh1x(ν::Real, x::Real) = besselhx(ν, 1, x)
hankelh2x(ν::Real, x::Real) = besselhx(ν, 2, x)

function sphericalbesselj(ν::Real, x::Real)
    y = float(last(promote(ν, x)))
    0 <= y < 1e-4 || return oftype(y, sqrt(π / 2y) * besselj(ν + 0.5, y))
    return oftype(y, sqrt(π) / 2 * (y / 2)^ν / gamma(ν + 1.5) * (1 - y * y / (4ν + 6)))
end

sphericalbessely(ν::Real, x::Real) =
    (y = float(last(promote(ν, x))); sqrt(π / 2y) * oftype(y, bessely(ν + 0.5, y)))

function jinc(x::Real)
    y = π * float(x)
    return abs(y) < 1f-3 ? 1 - y^2 / 8 + y^4 / 192 : 2 * besselj1(y) / y
end
