# `A[p, p] == L * D * L'` for a Hermitian matrix, without pivoting. It serves `cholesky` and `ldlt`.

mutable struct SparseLDL{T,is_cholesky} <: Factorization{T}
    # The part of `L` below its unit diagonal.
    lower::SparseMatrixCSC{T,Int32}
    pivots::Vector{T}
    p::Vector{Int}
    # The first pivot that failed, or 0.
    info::Int
end

function hermitian_factors(A::SparseMatrixCSC{T}, given_order, is_cholesky) where {T}
    G = symmetric_pattern(A)
    fronts = planned_fronts(G, given_order === nothing ? minimum_degree_order(G) : given_order)
    lower, pivots = no_columns(T, Int32, entry_count(fronts)), zeros(T, A.n)
    within, none, info = zeros(Int, A.n), growing(Int, 0), 0
    spent = zeros(T, 0, 0)
    remainders = fill(spent, front_count(fronts))
    for s in 1:front_count(fronts)
        variables, width = front_variables!(within, fronts, s, none), length(pivots_of(fronts, s))
        F = zeros(T, length(variables), length(variables))
        for j in pivots_of(fronts, s), k in nzrange(A, fronts.order[j])
            i = fronts.place[A.rowval[k]]
            i >= j && (F[within[i], within[j]] = A.nzval[k])
        end
        for child in children_of(fronts, s)
            add_lower_remainder!(F, remainders[child], boundary_of(fronts, child), within)
            remainders[child] = spent
        end
        failed = eliminate_hermitian!(F, width, is_cholesky)
        failed > 0 && (info = variables[failed]; break)
        for j in 1:width
            pivots[variables[j]] = F[j, j]
            foreach(i -> add!(lower, variables[i], F[i, j]), j+1:length(variables))
            end_column!(lower)
        end
        remainders[s] = F
    end
    return SparseLDL{T,is_cholesky}(finished(lower, A.n), pivots, fronts.order, info)
end

function add_lower_remainder!(F, child, boundary, within)
    skipped = size(child, 1) - length(boundary)
    for b in 1:length(boundary)
        j = within[boundary[b]]
        for a in b:length(boundary)
            F[within[boundary[a]], j] += child[skipped+a, skipped+b]
        end
    end
end

# Works on the lower triangle. Gives the first pivot that fails, or 0.
function eliminate_hermitian!(F, width, needs_positive)
    update!(sources, targets) =
        subtract_columns!((k, j) -> conj(F[j, k]) * F[k, k], identity, F, sources, targets)
    for start in 1:PANEL:width
        stop = min(start + PANEL - 1, width)
        for j in start:stop
            update!(start:j-1, j:j)
            pivot = real(F[j, j])
            (needs_positive ? pivot <= 0 : iszero(pivot)) && return j
            F[j, j] = pivot
            for i in j+1:size(F, 1)
                F[i, j] /= pivot
            end
        end
        update!(start:stop, stop+1:size(F, 1))
    end
    return 0
end

function checked_hermitian_factors(given, is_cholesky;
    check::Bool=true, shift::Real=0, perm=nothing)
    checksquare(given)
    ishermitian(given) ||
        argument_error("this sparse matrix is not Hermitian; use `lu`, or wrap it in `Hermitian`")
    A = for_solving(given)
    perm === nothing || length(perm) == A.n && isperm(perm) ||
        argument_error("`perm` has to list each of the ", A.n, " rows once")
    moved = iszero(shift) ? A : A + convert(eltype(A), shift) * I
    F = hermitian_factors(moved, perm === nothing ? nothing : collect(Int, perm), is_cholesky)
    check && check_success(F)
    return F
end

check_success(F::SparseLDL{T,is_cholesky}) where {T,is_cholesky} =
    F.info == 0 || throw(is_cholesky ? PosDefException(F.info) : ZeroPivotException(F.info))

const Factorable = Union{SparseMatrixCSC,TurnedSparse,SparseMirror}

LinearAlgebra.cholesky(A::Factorable; keywords...) = checked_hermitian_factors(A, true; keywords...)
LinearAlgebra.ldlt(A::Factorable; keywords...) = checked_hermitian_factors(A, false; keywords...)
LinearAlgebra.cholesky!(F::SparseLDL, A::Factorable; keywords...) =
    take_fields!(F, cholesky(A; perm=F.p, keywords...))
LinearAlgebra.ldlt!(F::SparseLDL, A::Factorable; keywords...) =
    take_fields!(F, ldlt(A; perm=F.p, keywords...))

function take_fields!(F, G)
    map(name -> Core.setfield!(F, name, getfield(G, name)), fieldnames(typeof(F)))
    return F
end

Base.size(F::SparseLDL) = (length(F.p), length(F.p))
Base.adjoint(F::SparseLDL) = F
LinearAlgebra.issuccess(F::SparseLDL) = F.info == 0
LinearAlgebra.isposdef(F::SparseLDL) = F.info == 0 && all(d -> real(d) > 0, F.pivots)
LinearAlgebra.det(F::SparseLDL) = prod(real, F.pivots; init=one(real(eltype(F))))
LinearAlgebra.logabsdet(F::SparseLDL) = log_of_product(real(F.pivots), false)
nnz(F::SparseLDL) = nnz(F.lower) + length(F.p)

function Base.left_divide(F::SparseLDL, B)
    check_success(F)
    place = inverse_order(F.p)
    return each_solution(promote_type(eltype(F), eltype(B)), length(F.p), B) do b
        halfway = substitute_columns!(b[F.p], F.lower, nothing, true) ./ F.pivots
        substitute_rows!(conj, halfway, F.lower, nothing)[place]
    end
end

function Base.getproperty(F::SparseLDL{T,is_cholesky}, name::Symbol) where {T,is_cholesky}
    function factor()
        unit = retyped(T, Int, F.lower) + I
        return is_cholesky ? unit * Diagonal(sqrt.(F.pivots)) : unit
    end
    name === :L && return LowerTriangular(factor())
    name === :U && return UpperTriangular(sparse(factor()'))
    name === :D && return Diagonal(is_cholesky ? one.(F.pivots) : F.pivots)
    name === :PtL && return factor()[inverse_order(F.p), :]
    return name === :UP ? sparse(F.PtL') : getfield(F, name)
end
