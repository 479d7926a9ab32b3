# A roboticist's forward kinematics with a quaternion number type.
using LinearAlgebra

struct Quat{T<:Real} <: Number
    w::T
    v::NTuple{3,T}
end
Quat(axis::AbstractVector, θ) = Quat(cosd(θ / 2), Tuple(sind(θ / 2) * normalize(axis))::NTuple{3})
Base.one(::Type{Quat{T}}) where {T} = Quat(one(T), ntuple(_ -> zero(T), Val(3)))
Base.conj(q::Quat) = Quat(q.w, .-q.v)
function Base.:*(p::Quat, q::Quat)
    a, b = collect(p.v), [q.v...]
    x, y, z = p.w * b + q.w * a + a × b
    Quat(p.w * q.w - a ⋅ b, (x, y, z))
end
rotate(q::Quat, r) = collect((q * Quat(0.0, r) * conj(q)).v)

function forward(axes::Matrix{Float64}, angles::Vector{Float64}, lengths::Vector{Float64})
    joints = map(Quat, eachcol(axes), angles)
    frames = cumprod(joints)
    tips = cumsum([rotate(q, (l, 0.0, 0.0)) for (q, l) in zip(frames, lengths)])
    stack(tips), 2acosd(prod(joints).w)
end

export forward

#? forward([0.0 1.0; 0.0 0.0; 2.0 1.0], [30.0, 45.0], [1.0, 0.5])
