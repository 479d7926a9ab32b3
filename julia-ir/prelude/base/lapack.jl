# Calls of LAPACK, and its direct methods. `runtime/pjrt/src/lapack/routines.rs` lists the routines.
#
# What they give has no derivative, so it is computed under `underived`, and then given a rule.

const LapackNumber = Union{Float32,Float64,Complex{Float32},Complex{Float64}}

struct LAPACKException <: Exception
    info::Int
end
error_message(e::LAPACKException) = string("the method has failed on this matrix, with code ", e.info)

# Whether LAPACK takes the place of our own method. In a broadcast, ours takes all elements at once.
prefers_lapack(T, is_large) = T <: LapackNumber && Core.is_underived() && Core.has_lapack(is_large)

# For a direct method of this many steps. A few are over before a call would be.
uses_lapack(A, steps=shorter_side(A)) =
    eltype(A) <: LapackNumber && steps > 8 && prefers_lapack(eltype(A), steps > 32)

# Gives `written` as the routine leaves them, and then its `info`.
function lapack(name::Symbol, T, sizes::Tuple, letters::Tuple, written::Tuple, read::Tuple=())
    T <: LapackNumber || return unsupported(string("this factorisation or function of a matrix of ", T),
        "give it `Float64` or `ComplexF64` elements")
    padded = ntuple(k -> k <= length(sizes) ? sizes[k] : 0, 4)
    numbers = vect(map(Int32, (padded..., letters...))...)
    precision = T === Float32 ? :s : T === Float64 ? :d : T === Complex{Float32} ? :c : :z
    targets = (map(interleaved, written)..., zeros(Int32, 1))
    results = Core.lapack(precision, name, targets, (numbers, map(interleaved, read)...))
    arrays = ntuple(k -> as_before(results[k], written[k]), length(written))
    return (arrays..., Int(at(results[end], 1)))
end

interleaved(A) = eltype(A) <: Real ? A : tabulate((2, size(A)...)) do part, place...
    ifelse(part == 1, real(at(A, place...)), imag(at(A, place...)))
end

as_before(parts, A) = eltype(A) <: Real ? parts :
    tabulate((place...) -> Complex(at(parts, 1, place...), at(parts, 2, place...)), size(A))

function check_converged(info)
    info == typemin(Int32) && nonfinite_error()
    info == 0 || throw(LAPACKException(info))
end

triangle_letter(is_upper) = is_upper ? 'U' : 'L'

function refuse_gradient(name, arguments...)
    needs_rule(arguments...) &&
        unsupported(string("the gradient of `", name, "`"), "wrap it in `ignore_derivatives`")
    return nothing
end

function lapack_substitute(A, B, is_lower, has_unit_diagonal)
    T, (n, sides) = eltype(B), size(B)
    letters = (triangle_letter(!is_lower), 'N', has_unit_diagonal ? 'U' : 'N')
    sides == 1 && return lapack(:trsv, T, (n, n), letters, (B,), (A,))[1]
    return lapack(:trsm, T, (n, sides), letters, (B,), (A,))[1]
end

function lapack_eliminate(A)
    factors, pivots = lapack(:getrf, eltype(A), size(A), (), (A, zeros(Int32, shorter_side(A))))
    order, is_odd = collect(axes(A, 1)), false
    for k in axes(pivots, 1)
        p = Int(at(pivots, k))
        own, other = at(order, k), at(order, p)
        set_at!(order, other, k)
        set_at!(order, own, p)
        is_odd ⊻= p != k
    end
    return (; factors, order, is_odd)
end

# Whether one call can factor and solve. It would use only one thread, and spoil a lower triangle.
solves_at_once(A, B) = A isa Array && eltype(A) === eltype(B) && uses_lapack(A) &&
    size(A, 1) <= 64 && !isempty(B) && !iszero(at(A, 1, size(A, 2)))

# Or `nothing` if `A` is singular, or a number is not finite.
function lapack_solve(A, B)
    _, X, info = lapack(:gesv, eltype(A), size(B), (), (A, B))
    return info == 0 ? X : nothing
end

function lapack_invert(factors, order)
    X, places = lapack(:getri, eltype(factors), size(factors), (), (factors,))[1], inverse_order(order)
    return tabulate((i, j) -> at(X, i, at(places, j)), size(X))
end

function lapack_reflect(A, may_exchange)
    T, steps = eltype(A), shorter_side(A)
    if may_exchange
        room = (A, zeros(Int32, size(A, 2)), zeros(T, steps))
        factors, pivots, scales, info = lapack(:geqp3, T, size(A), (), room)
        # It is not run on numbers that are not finite.
        order = tabulate(j -> info == 0 ? Int(at(pivots, j)) : j, size(pivots))
        spoiled(B) = info == 0 ? B : fill(T(NaN), size(B))
        return (; factors=spoiled(factors), scales=spoiled(scales), signs=nothing, order)
    end
    # This routine works in blocks, and leaves the scales on their diagonals.
    width = min(steps, 36)
    factors, blocks = lapack(:geqrt, T, (size(A)..., width), (), (A, zeros(T, width, steps)))
    scales = tabulate(k -> at(blocks, Core.remainder(k - 1, width) + 1, k), (steps,))
    return (; factors, scales, signs=nothing, order=collect(axes(A, 2)))
end

function lapack_apply_reflectors(F, B, is_adjoint)
    T, sizes = eltype(B), (size(B)..., length(F.scales))
    name, turn = T <: Real ? (:ormqr, 'T') : (:unmqr, 'C')
    return lapack(name, T, sizes, (is_adjoint ? turn : 'N',), (F.factors, B), (F.scales,))[2]
end
