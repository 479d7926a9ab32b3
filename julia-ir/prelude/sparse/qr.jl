# `A[:, order] == Q * R` by Householder's reflections, on the fronts of `A' * A`, for least squares.
#
# A column that the earlier ones span gets no row of `R`, and its unknown is zero.

struct SparseQR{T} <: Factorization{T}
    # The vectors of the reflections, whose rows are rows of `A`, and their scales.
    reflectors::SparseMatrixCSC{T,Int}
    scales::Vector{T}
    # The strict triangle of the transpose of `R`, and its diagonal.
    upper::SparseMatrixCSC{T,Int}
    pivots::Vector{T}
    # The row of `A` that has become each row of `R`, or 0.
    sources::Vector{Int}
    pcol::Vector{Int}
end

# The rows that wait for a front: those of `A`, and what earlier fronts have left of theirs.
struct WaitingRows{T}
    entries::Columns{T,Int}
    sources::Growing{Int}
    # Linked lists, by the first column of the front that gets them.
    head::Vector{Int}
    next::Growing{Int}
end

function end_row!(rows, source, column)
    end_column!(rows.entries)
    add!(rows.sources, source)
    add!(rows.next, rows.head[column])
    rows.head[column] = rows.sources.count
    return nothing
end

function orthogonal_factors(A::SparseMatrixCSC{T}) where {T}
    marks = with_values(A, trues(nnz(A)))
    G = compressed_product(transposed(identity, marks), marks)
    fronts = planned_fronts(G, minimum_degree_order(G))
    rows = WaitingRows(
        no_columns(T, Int, nnz(A)), growing(Int, A.m), zeros(Int, A.n), growing(Int, A.m))
    turned = transposed(identity, selected(A, 1:A.m, fronts.order))
    for i in 1:A.m
        foreach(k -> add!(rows.entries, turned.rowval[k], turned.nzval[k]), nzrange(turned, i))
        isempty(nzrange(turned, i)) || end_row!(rows, i, turned.rowval[turned.colptr[i]])
    end
    longest = zero(real(T))
    for j in 1:A.n
        longest = max(longest, length_of(A.nzval, nzrange(A, j)))
    end
    tolerance = 20 * (A.m + A.n) * eps(real(T)) * longest
    reflectors, scales = no_columns(T, Int, nnz(A)), growing(T, A.n)
    upper, pivots = no_columns(T, Int, entry_count(fronts)), ones(T, A.n)
    pivot_sources, within, none = zeros(Int, A.n), zeros(Int, A.n), growing(Int, 0)
    for s in 1:front_count(fronts)
        variables, width = front_variables!(within, fronts, s, none), length(pivots_of(fronts, s))
        F, sources, stairs = stacked_rows(rows, pivots_of(fronts, s), length(variables), within)
        r = 1
        for j in 1:length(variables)
            below = r:stairs[j+1]-1
            magnitude = length_of(F, below .+ size(F, 1) * (j - 1))
            if !isempty(below) && !(j <= width && magnitude <= tolerance)
                diagonal, scale = reflect_below!(F, below, j, magnitude)
                foreach(i -> add!(reflectors, sources[i], F[i, j]), below)
                end_column!(reflectors)
                add!(scales, scale)
                F[r, j] = diagonal
                for k in j+(j<=width):length(variables)
                    add!(j <= width ? upper : rows.entries, variables[k], F[r, k])
                end
                if j <= width
                    pivots[variables[j]], pivot_sources[variables[j]] = diagonal, sources[r]
                else
                    end_row!(rows, sources[r], variables[width+1])
                end
                r += 1
            end
            j <= width && end_column!(upper)
        end
    end
    return SparseQR(finished(reflectors, A.m), contents(scales), finished(upper, A.n), pivots,
        pivot_sources, fronts.order)
end

# The 2-norm of the elements at these positions.
function length_of(X, positions)
    peak = total = zero(real(eltype(X)))
    for k in positions
        peak = max(peak, abs(Core.detach(X[k])))
    end
    iszero(peak) && return peak
    for k in positions
        total += abs2(X[k] / peak)
    end
    return peak * sqrt(total)
end

# The front of the rows that wait at `pivots`, in the order of their first entries, with the source
# of each, and where those that start in each column begin.
function stacked_rows(rows::WaitingRows{T}, pivots, width, within) where {T}
    found, leads, columns = growing(Int, 8), growing(Int, 8), rows.entries.rows.items
    for j in pivots
        r = rows.head[j]
        while r > 0
            add!(found, r)
            add!(leads, within[columns[first(nzrange(rows.entries, r))]])
            r = rows.next.items[r]
        end
    end
    ordered = found.items[sorted_by_key(1:found.count, contents(leads), width)]
    F = zeros(T, length(ordered), width)
    for i in 1:length(ordered), k in nzrange(rows.entries, ordered[i])
        F[i, within[columns[k]]] = rows.entries.values.items[k]
    end
    return F, rows.sources.items[ordered], bucket_starts(contents(leads), width)
end

# Turns these rows of column `j` into the vector of `I - scale * v * v'`, and applies that to the
# later columns. Gives what the first of the rows becomes, and the scale.
function reflect_below!(F, rows, j, magnitude)
    head = F[first(rows), j]
    iszero(magnitude) && return head, zero(head)
    diagonal = -magnitude * (iszero(head) ? one(head) : head / abs(head))
    for i in rows
        F[i, j] /= head - diagonal
    end
    F[first(rows), j] = 1
    scale = (diagonal - head) / diagonal
    for later in j+1:size(F, 2)
        total = zero(head)
        for i in rows
            total += conj(F[i, j]) * F[i, later]
        end
        total *= scale
        for i in rows
            F[i, later] -= F[i, j] * total
        end
    end
    return diagonal, scale
end

LinearAlgebra.qr(A::Factorable) = orthogonal_factors(for_solving(A))
Base.size(F::SparseQR) = (F.reflectors.m, length(F.pcol))
LinearAlgebra.rank(F::SparseQR) = count(>(0), F.sources)
LinearAlgebra.rank(A::SparseMatrixCSC) = rank(qr(A))

function Base.left_divide(F::SparseQR, B)
    H, T, place = F.reflectors, promote_type(eltype(F), eltype(B)), inverse_order(F.pcol)
    return each_solution(T, length(place), B) do b
        for h in 1:H.n
            total = zero(T)
            for k in nzrange(H, h)
                total += conj(H.nzval[k]) * b[H.rowval[k]]
            end
            for k in nzrange(H, h)
                b[H.rowval[k]] -= H.nzval[k] * (total * F.scales[h])
            end
        end
        reflected = map(i -> i > 0 ? b[i] : zero(T), F.sources)
        substitute_rows!(identity, reflected, F.upper, F.pivots)[place]
    end
end
