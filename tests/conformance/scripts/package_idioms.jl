using LinearAlgebra

export twice
twice(x) = 2x
println(twice(1.5))

module Old
current(x) = x + 1
@deprecate doubled(x) current(2x)
@deprecate renamed current
@deprecate hidden(x::T) where {T} current(x) false
end
using .Old
println(doubled(1), renamed(1), Old.hidden(1))

weight(x::Real; extra=0) = 1 + extra
weight(x::Int; extra=0) = invoke(weight, Tuple{Real}, x; extra) + 10
println(weight(2; extra=3), Base.invokelatest(weight, 1))
println(hasmethod(weight, Tuple{Float64}), hasmethod(weight, (String,)))

abstract type General end
struct Fixed <: General end
mutable struct Changing end
for T in (General, Fixed, Changing, Int, Char, Vector{Int}, Any)
    println((isabstracttype(T), isstructtype(T), ismutabletype(T), isprimitivetype(T)))
end

v = [1.0, 2.0, 3.0]
GC.gc()
GC.@preserve v println(BLAS.axpy!(2, 3.0, [1.0, 1.0], 1, v, 2))
println(BLAS.axpby!(2, 1.0, [1.0, 1.0], 1, 2.0, v, 1))
@static Sys.iswindows() ? println("\\") : println("/")

println(b"a\x80$"[2:3], bytes2hex(UInt8[1, 255]), hex2bytes("0aFf"), ascii("a"), collect(eachrsplit("a b", " ")))

struct Length <: Number; metres::Float64; end
Base.:-(a::Length, b::Length) = Length(a.metres - b.metres)
Base.:(==)(a::Length, b::Length) = a.metres == b.metres
Base.abs(a::Length) = abs(a.metres)
Base.real(a::Length) = a.metres
Base.isfinite(::Length) = true
println(Length(1.0) ≈ Length(1.0 + 1e-12), Length(1.0) ≈ Length(1.1))

module Intervals
import Base.Multimedia.display
using Base.Order: lt, Forward
export ..
(..)(low, high) = lt(Forward, low, high) ? (low, high) : (high, low)
end
using .Intervals
println(2 .. 1, precompile(twice, (Int,)))

struct Header{T}; kind::UInt8; size::T; flags::UInt16; end
struct Header{T}; kind::UInt8; size::T; flags::UInt16; end
println(sizeof(Header{UInt32}), Header{Int}.name.name, Header{Int}.parameters[1])

struct Tropical{T<:Real} <: Number; value::T; end
println(Tropical(Tropical(1.5)))
