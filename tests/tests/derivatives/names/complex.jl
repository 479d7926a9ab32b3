# Functions of complex numbers, on the axes and on their branch cuts.

const AXES = (0im, 1 + 0im, -1 + 0im, 1im, -1im, complex(0.5, -0.0), complex(-0.0, 0.5), 1 + 1im)
const OFF_CUTS = (0im, 1 + 0im, 2 + 0im, 1im, -1im, complex(0.5, -0.0), complex(-0.0, 0.5), 1 - 1im)
const PAIRS = ((1 + 0im, 1 + 0im), (0im, 1im), (1im, 2 + 0im), (2 + 0im, 0im), (1 + 1im, 1 - 1im),
    (-1im, -1 + 0im), (2 + 0im, 0.5 + 0im))
const LEFT = (-2 + 0im,)
const RIGHT = (2 + 0im,)

#? complex Complex ComplexF64 reim by z -> (complex(imag(z), real(z)), Complex(real(z)),
#+ ComplexF64(z), reim(z), conj(z), abs2(z), z * z, 2 - z, z^3, z^2.0, z^1.0, z^0.0) at AXES
#? inv by z -> (inv(z), 1 / z, z^-2) at AXES
#? / ^ at PAIRS
#? ^ by z -> (z^0.5, 2^z) at OFF_CUTS
#? abs sign at AXES as z -> 0
#? angle at OFF_CUTS as z -> 0
#? angle at LEFT as z -> angle(-z)

#? sqrt log log2 log10 at OFF_CUTS
#? sqrt at LEFT as z -> im * sqrt(-z)
#? log at LEFT as z -> log(-z)
#? log1p at AXES
#? exp expm1 exp2 exp10 cis cispi by z -> (exp(z), expm1(z), exp2(z), exp10(z), cis(z), cispi(z),
#+ cis(real(z)), cispi(real(z))) at AXES

#? sin cos sinh cosh by z -> (sin(z), cos(z), sinh(z), cosh(z)) at AXES
#? tan tanh by z -> (tan(z), tanh(z)) at AXES
#? sinpi cospi sind by z -> (sinpi(z), cospi(z), sind(z)) at AXES
#? sinc at AXES

#? asin acos atan asinh atanh at AXES
#? acosh at (1 + 0im, 2 + 0im, 1im, -1im, 1 + 1im)
#? acosh at (0im, 0.5 + 0im) as z -> im * acos(z)
#? asin at RIGHT as z -> im * acosh(z)
#? atanh at RIGHT as z -> atanh(1 / z)

#- ComplexF16 ComplexF32
