# Generators get the types of their arguments. `Base.Cartesian` writes code for each dimension.
using Base.Cartesian

@generated function unrolled_dot(a::NTuple{N,T}, b::NTuple{N,T}) where {N,T}
    ex = :(zero($T))
    for i in 1:N
        ex = :($ex + a[$i] * b[$i])
    end
    return quote
        $(Expr(:meta, :inline))
        $ex
    end
end

struct Body{T}
    mass::T
    count::Int
    speed::T
end

float_fields(T) = [name for (name, F) in zip(fieldnames(T), fieldtypes(T)) if F <: AbstractFloat]
@generated scaled(b::Body, by=2) = :(by * +($((:(b.$n) for n in float_fields(b))...)))

@inline @generated count_types(xs...; extra=1) = length(unique(xs)) + (extra <: Integer ? 0 : 10)
@generated kind(x) = x <: Integer ? :(x + 1) : x <: Real ? :(x / 2) : error("no kind for $x")
@generated parameters(::Type{A}) where {A<:AbstractArray} = A.parameters[2] * sizeof(eltype(A))
@generated roots(::Val{N}) where {N} = Expr(:tuple, (cispi(2k / N) for k in 0:N-1)...)

function optional(t::Tuple)
    if @generated
        :(length(t))
    else
        length(t)
    end
end

@generated function weighted_sum(A::Array{T,N}) where {T,N}
    quote
        s = zero(T)
        @inbounds @nloops $N i A d -> (j_d = d * i_d) begin
            s += (@nref $N A i) * (@ncall $N (+) j)
        end
        s
    end
end

function neighbours(A::Matrix{Int})
    @nextract 2 n d -> size(A, d)
    @nexprs 2 d -> (stride_{d} = d == 1 ? 1 : stride_{d - 1} * n_{d - 1})
    inside = 0
    @nloops 2 i d -> 0:n_d begin
        (@nall 2 d -> i_d > 0) && (inside += @nref 2 A d -> i_d)
        (@nany 2 d -> i_d == 0) && (inside -= 1)
    end
    return (@ntuple 2 stride), inside, (@nif 3 d -> n_d > 2 d -> d d -> -d)
end

function generated(A::Matrix{Float64}, n::Int)
    either = n > 0 ? n : 0.5
    return unrolled_dot((1, n), (3, 4)), unrolled_dot((1.0, 2.0, 3.0), (4.0, 5.0, 6.0)),
        scaled(Body(1.5, n, 2.0)), count_types(1, 2.0, n), count_types(1; extra=0.5),
        Float64(kind(either)), parameters(typeof(A)), roots(Val(3))[2], optional((1, n)),
        weighted_sum(A), weighted_sum(vec(A))
end

#? generated([1.0 2.0; 3.0 4.0], 2)
#? generated([1.0 2.0 3.0], -2)
#? neighbours([1 2 3; 4 5 6])
