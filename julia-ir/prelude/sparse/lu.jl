# `(Rs .* A)[p, q] == L * U` for a square matrix, on the fronts of `A + A'`.
#
# A pivot is the largest entry of its column among the rows that are fully summed. If that is small
# beside the rest of the column, the column is *delayed*: it goes on to the parent, with a row.

mutable struct SparseLU{T,R} <: Factorization{T}
    matrix::SparseMatrixCSC{T,Int}
    # The strict triangles of `L` and of the transpose of `U`, whose rows are in no order.
    lower::SparseMatrixCSC{T,Int32}
    upper::SparseMatrixCSC{T,Int32}
    pivots::Vector{T}
    p::Vector{Int}
    q::Vector{Int}
    Rs::Vector{R}
    info::Int
end

# A front, with the variables of its rows and columns. Of the first `summed`, `done` are eliminated.
struct LUFront{T}
    entries::Matrix{T}
    rows::Vector{Int}
    columns::Vector{Int}
    summed::Int
    done::Int
end

const PIVOT_THRESHOLD = 0.1

function general_factors(given::SparseMatrixCSC{T}) where {T}
    n, scales = given.n, row_scales(given)
    scaled = with_values(given, given.nzval .* scales[given.rowval])
    G = symmetric_pattern(scaled)
    is_lopsided = 2 * nnz(G) > 3 * nnz(given) && any(j -> !located(given, j, j)[2], 1:n)
    matching = is_lopsided ? rows_for_diagonal(scaled) : collect(1:n)
    A = is_lopsided ? with_rows_moved(scaled, inverse_order(matching)) : scaled
    pattern = is_lopsided ? symmetric_pattern(A) : G
    fronts, turned = planned_fronts(pattern, minimum_degree_order(pattern)), transposed(identity, A)
    lower, upper = ntuple(_ -> no_columns(T, Int32, entry_count(fronts)), 2)
    pivots, p, q, count = zeros(T, n), zeros(Int, n), zeros(Int, n), 0
    spent = LUFront(zeros(T, 0, 0), Int[], Int[], 0, 0)
    remainders, within = fill(spent, front_count(fronts)), (zeros(Int, n), zeros(Int, n))
    for s in 1:front_count(fronts)
        front = eliminated_front(assembled_front(A, turned, fronts, s, remainders, within))
        foreach(child -> (remainders[child] = spent), children_of(fronts, s))
        front.done < 0 && break
        (; entries, rows, columns) = remainders[s] = front
        for k in 1:front.done
            count += 1
            pivots[count], p[count], q[count] = entries[k, k], rows[k], columns[k]
            for i in k+1:length(rows)
                add!(lower, rows[i], entries[i, k])
                add!(upper, columns[i], entries[k, i])
            end
            end_column!(lower)
            end_column!(upper)
        end
    end
    L, U = finished(lower, n), finished(upper, n)
    count < n && return SparseLU(given, L, U, pivots, p, q, scales, count + 1)
    renumber_rows!(L, inverse_order(p))
    renumber_rows!(U, inverse_order(q))
    return SparseLU(given, L, U, pivots, matching[fronts.order[p]], fronts.order[q], scales, 0)
end

renumber_rows!(A, place) = foreach(k -> (A.rowval[k] = place[row_of(A, k)]), 1:nnz(A))

function with_rows_moved(A, place)
    moved = copy(A)
    renumber_rows!(moved, place)
    return with_sorted_rows(moved)
end

function row_scales(A)
    sums = zeros(real(eltype(A)), A.m)
    each_stored((i, _, k) -> (sums[i] += abs(Core.detach(A.nzval[k]))), A)
    return map(total -> isfinite(total) & isfinite(inv(total)) ? inv(total) : one(total), sums)
end

# A row for each column, with an entry there wherever that can be had. A column takes its largest
# free row, or else frees one along the shortest chain of exchanges.
function rows_for_diagonal(A)
    n = A.n
    row_for, column_for, seen_by, reached_from = ntuple(_ -> zeros(Int, n), 4)
    queue = growing(Int, n)
    for start in 1:n
        queue.count, head, free = 0, 0, 0
        add!(queue, start)
        while free == 0 && head < queue.count
            j, best = queue.items[head+=1], 0
            for k in nzrange(A, j)
                i = A.rowval[k]
                seen_by[i] == start && continue
                seen_by[i], reached_from[i] = start, j
                column_for[i] > 0 && (add!(queue, column_for[i]); continue)
                if best == 0 || pivot_weight(A.nzval[k]) > pivot_weight(A.nzval[best])
                    best, free = k, i
                end
            end
        end
        # No order gives this matrix a diagonal, so it is singular.
        free == 0 && return collect(1:n)
        while free > 0
            j = reached_from[free]
            column_for[free] = j
            free, row_for[j] = row_for[j], free
        end
    end
    return row_for
end

function assembled_front(A, turned, fronts, s, remainders, (row_within, column_within))
    late_rows, late_columns = growing(Int, 0), growing(Int, 0)
    for child in children_of(fronts, s), k in remainders[child].done+1:remainders[child].summed
        add!(late_rows, remainders[child].rows[k])
        add!(late_columns, remainders[child].columns[k])
    end
    rows = front_variables!(row_within, fronts, s, late_rows)
    columns = front_variables!(column_within, fronts, s, late_columns)
    F = zeros(eltype(A), length(rows), length(rows))
    for j in pivots_of(fronts, s)
        for k in nzrange(A, fronts.order[j])
            i = fronts.place[A.rowval[k]]
            i >= j && (F[row_within[i], column_within[j]] = A.nzval[k])
        end
        for k in nzrange(turned, fronts.order[j])
            i = fronts.place[turned.rowval[k]]
            i > j && (F[row_within[j], column_within[i]] = turned.nzval[k])
        end
    end
    for child in children_of(fronts, s)
        rest = remainders[child]
        for b in rest.done+1:length(rest.rows)
            j = column_within[rest.columns[b]]
            for a in rest.done+1:length(rest.rows)
                F[row_within[rest.rows[a]], j] += rest.entries[a, b]
            end
        end
    end
    return LUFront(F, rows, columns, length(pivots_of(fronts, s)) + late_rows.count, 0)
end

function exchange_rows!(front, a, b)
    F = front.entries
    for j in 1:(a == b ? 0 : size(F, 2))
        F[a, j], F[b, j] = F[b, j], F[a, j]
    end
    front.rows[a], front.rows[b] = front.rows[b], front.rows[a]
end

function exchange_columns!(front, a, b)
    F = front.entries
    for i in 1:size(F, 1)
        F[i, a], F[i, b] = F[i, b], F[i, a]
    end
    front.columns[a], front.columns[b] = front.columns[b], front.columns[a]
end

# The row of the pivot in column `k`, or 0 if it has to wait, or -1 if the column is zero.
function pivot_row(F, k, summed)
    best, peak = k, pivot_weight(F[k, k])
    for i in k+1:size(F, 1)
        weight = pivot_weight(F[i, k])
        weight > peak && (peak = weight; best = i <= summed ? i : best)
    end
    return iszero(peak) ? -1 : pivot_weight(F[best, k]) < PIVOT_THRESHOLD * peak ? 0 : best
end

# `done` is -1 in the result if the matrix is singular.
function eliminated_front(front)
    F, done, candidates = front.entries, 0, front.summed
    update!(sources, targets) =
        subtract_columns!((k, j) -> F[k, j], Returns(last(sources) + 1), F, sources, targets)
    while done < candidates
        start, stop = done + 1, min(done + PANEL, candidates)
        untried = stop
        while done < untried
            k = done + 1
            row = pivot_row(F, k, front.summed)
            row < 0 && return LUFront(F, front.rows, front.columns, front.summed, -1)
            row == 0 && (exchange_columns!(front, k, untried); untried -= 1; continue)
            exchange_rows!(front, k, row)
            pivot = F[k, k]
            for i in k+1:size(F, 1)
                F[i, k] /= pivot
            end
            update!(k:k, k+1:stop)
            done = k
        end
        for j in stop+1:size(F, 2), k in start:done, i in k+1:done
            F[i, j] -= F[i, k] * F[k, j]
        end
        update!(start:done, stop+1:size(F, 2))
        for delayed in stop:-1:done+1
            exchange_columns!(front, delayed, candidates)
            candidates -= 1
        end
    end
    return LUFront(F, front.rows, front.columns, front.summed, done)
end

function LinearAlgebra.lu(A::Factorable; check::Bool=true)
    checksquare(A)
    F = general_factors(copy(for_solving(A)))
    check && check_success(F)
    return F
end

LinearAlgebra.lu!(F::SparseLU, A::Factorable; check::Bool=true, reuse_symbolic::Bool=true) =
    take_fields!(F, lu(A; check))

check_success(F::SparseLU) = F.info == 0 || throw(SingularException(F.info))
Base.size(F::SparseLU) = size(F.matrix)
Base.assigned_items(F::SparseLU) = (F.L, F.U, F.p, F.q, F.Rs)
LinearAlgebra.issuccess(F::SparseLU) = F.info == 0
nnz(F::SparseLU) = nnz(F.lower) + nnz(F.upper) + 2 * length(F.p)

function Base.getproperty(F::SparseLU{T}, name::Symbol) where {T}
    name === :L || name === :U || return getfield(F, name)
    check_success(F)
    name === :L && return retyped(T, Int, with_sorted_rows(F.lower)) + I
    return retyped(T, Int, transposed(identity, F.upper)) + Diagonal(F.pivots)
end

function Base.left_divide(F::SparseLU, B)
    check_success(F)
    place = inverse_order(F.q)
    return refined(F.matrix, B) do b
        halfway = substitute_columns!((F.Rs.*b)[F.p], F.lower, nothing, true)
        substitute_rows!(identity, halfway, F.upper, F.pivots)[place]
    end
end

function LinearAlgebra.divide_by_adjoint(F::SparseLU, B)
    check_success(F)
    place = inverse_order(F.p)
    return refined(F.matrix', B) do b
        halfway = substitute_columns!(conj.(b[F.q]), F.upper, F.pivots, true)
        F.Rs .* conj.(substitute_rows!(identity, halfway, F.lower, nothing)[place])
    end
end

# Solving again for the residual wins back what the threshold for pivots loses.
function refined(solve, A, B)
    return each_solution(promote_type(eltype(A), eltype(B)), size(A, 1), B) do b
        x = solve(b)
        all(isfinite, x) ? x .+ solve(add_product!(b, A, x, -1)) : x
    end
end

function is_odd_permutation(order)
    is_seen, is_odd = falses(length(order)), false
    for start in 1:length(order)
        i = order[start]
        while !is_seen[start] && i != start
            is_seen[i], is_odd, i = true, !is_odd, order[i]
        end
    end
    return is_odd
end

# The factors of the determinant, and whether it is the negative of their product.
determinant_parts(F) = F.info > 0 ? (zeros(eltype(F), 1), false) :
    (F.pivots ./ F.Rs[F.p], is_odd_permutation(F.p) != is_odd_permutation(F.q))
LinearAlgebra.logabsdet(F::SparseLU) = log_of_product(determinant_parts(F)...)

function LinearAlgebra.det(F::SparseLU)
    factors, is_odd = determinant_parts(F)
    value = ifelse(is_odd, -prod(factors), prod(factors))
    return without_slope(value, F.info > 0)
end
