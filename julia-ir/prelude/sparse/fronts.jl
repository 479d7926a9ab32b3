# What the multifrontal factorisations share.
#
# A *front* is a dense matrix, in which a run of pivots is eliminated. Its other rows and columns
# are its *boundary*. What is left there is added into its parent, the front of the first of them.

# Variables are numbered by their `place` in the `order` of elimination.
struct Fronts
    order::Vector{Int}
    place::Vector{Int}
    starts::Vector{Int}
    boundaries::SparseMatrixCSC{Bool,Int}
    # Column `s` lists the children of front `s`.
    children::SparseMatrixCSC{Bool,Int}
end

front_count(fronts) = length(fronts.starts) - 1
pivots_of(fronts, s) = fronts.starts[s]:fronts.starts[s+1]-1
boundary_of(fronts, s) = view(fronts.boundaries.rowval, nzrange(fronts.boundaries, s))
children_of(fronts, s) = view(fronts.children.rowval, nzrange(fronts.children, s))

# How many entries a factor has below its diagonal.
function entry_count(fronts)
    total = 0
    for s in 1:front_count(fronts)
        width = length(pivots_of(fronts, s))
        total += width * (width - 1) ÷ 2 + width * length(boundary_of(fronts, s))
    end
    return total
end

# The pattern of `A + A'`.
symmetric_pattern(A) = merged_pattern(A, transposed(identity, A))

# A column joins the front before it, if that brings few explicit zeros.
function planned_fronts(G, order)
    n, place = G.n, inverse_order(order)
    starts, closed = growing(Int, n + 1), no_columns(Bool, Int, nnz(G))
    # The fronts whose boundary starts at each column; the rows of the open front and of column `j`.
    waiting, rows, fresh = empty_buckets(n), growing(Int, n), growing(Int, n)
    front_holding, column_holding, padding = zeros(Int, n), zeros(Int, n), 0
    for j in 1:n
        note(i) = i > j && column_holding[i] != j && (column_holding[i] = j; add!(fresh, i); true)
        fresh.count = 0
        foreach(k -> note(place[G.rowval[k]]), nzrange(G, order[j]))
        child = waiting.head[j+1]
        while child > 0
            foreach(k -> note(closed.rows.items[k]), nzrange(closed, child))
            child = waiting.next[child]
        end
        s, added = starts.count, 0
        for k in 1:fresh.count
            added += front_holding[fresh.items[k]] != s
        end
        is_parent = s > 0 && front_holding[j] == s
        width = is_parent ? j - starts.items[s] : 0
        padding += added * width
        if !is_parent || added > 0 && padding > 16 + width * rows.count ÷ 12
            is_parent && foreach(k -> note(rows.items[k]), 1:rows.count)
            s > 0 && close_front!(closed, waiting, rows, s, j)
            add!(starts, j)
            rows.count, padding = 0, 0
        end
        for k in 1:fresh.count
            i = fresh.items[k]
            front_holding[i] == starts.count || (front_holding[i] = starts.count; add!(rows, i))
        end
    end
    n > 0 && end_column!(closed)
    add!(starts, n + 1)
    children = by_columns(Bool, Int, n, starts.count - 1) do made, s
        for j in starts.items[s]:starts.items[s+1]-1
            younger = waiting.head[j+1]
            while younger > 0
                add!(made, younger, true)
                younger = waiting.next[younger]
            end
        end
    end
    return Fronts(order, place, contents(starts), with_sorted_rows(finished(closed, n)), children)
end

# The rows from `next` on are the boundary of front `s`.
function close_front!(closed, waiting, rows, s, next)
    least = typemax(Int)
    for k in 1:rows.count
        i = rows.items[k]
        i >= next && (add!(closed, i, true); least = min(least, i))
    end
    end_column!(closed)
    least < typemax(Int) && link!(waiting, least, s)
    return nothing
end

# The variables of a front, with `others` after its pivots. `within` gets the place of each.
function front_variables!(within, fronts, s, others)
    pivots, boundary = pivots_of(fronts, s), boundary_of(fronts, s)
    inner = length(pivots) + others.count
    variables = zeros(Int, inner + length(boundary))
    for k in 1:length(variables)
        variables[k] = k <= length(pivots) ? first(pivots) + k - 1 :
                       k <= inner ? others.items[k-length(pivots)] : boundary[k-inner]
        within[variables[k]] = k
    end
    return variables
end

# How many pivots are eliminated before the rest of a front is brought up to date.
const PANEL = 16

# `F[i, j] -= F[i, k] * factor(k, j)` for `k` in `sources`, `j` in `targets`, and `i` from `top(j)`
# down. Taking four columns into two spares loads and stores. It may start a row early.
function subtract_columns!(factor, top, F, sources, targets)
    height, grouped = size(F, 1), first(sources) + 4 * (length(sources) ÷ 4)
    paired = first(targets) + 2 * (length(targets) ÷ 2)
    for j in first(targets):2:paired-1, k in first(sources):4:grouped-1
        a1, a2, a3, a4 = ntuple(d -> factor(k + d - 1, j), 4)
        b1, b2, b3, b4 = ntuple(d -> factor(k + d - 1, j + 1), 4)
        for i in top(j):height
            x1, x2, x3, x4 = F[i, k], F[i, k+1], F[i, k+2], F[i, k+3]
            F[i, j] -= (x1 * a1 + x2 * a2) + (x3 * a3 + x4 * a4)
            F[i, j+1] -= (x1 * b1 + x2 * b2) + (x3 * b3 + x4 * b4)
        end
    end
    for j in targets, k in (j < paired ? grouped : first(sources)):last(sources)
        a = factor(k, j)
        for i in top(j):height
            F[i, j] -= F[i, k] * a
        end
    end
end

# Substitution in place, with the strict triangle of `A` and a `diagonal`, or ones for `nothing`.
function substitute_columns!(x, A, diagonal, is_lower)
    for step in 1:A.n
        j = is_lower ? step : A.n + 1 - step
        diagonal === nothing || (x[j] /= diagonal[j])
        known = x[j]
        for k in nzrange(A, j)
            i = row_of(A, k)
            (is_lower ? i > j : i < j) && (x[i] -= A.nzval[k] * known)
        end
    end
    return x
end

# The same for `f` of the transpose of a strictly lower triangular `A`.
function substitute_rows!(f, x, A, diagonal)
    for j in A.n:-1:1
        rest = x[j]
        for k in nzrange(A, j)
            rest -= f(A.nzval[k]) * x[row_of(A, k)]
        end
        x[j] = diagonal === nothing ? rest : rest / diagonal[j]
    end
    return x
end

# The matrix of `solve(column)` for each column of `B`, which it may overwrite.
function each_solution(solve, T, height, B)
    X = zeros(T, height, size(B, 2))
    for j in 1:size(B, 2)
        x = solve(tabulate(i -> convert(T, at(B, i, j)), (size(B, 1),)))
        foreach(i -> (X[i, j] = x[i]), 1:height)
    end
    return X
end

# The form that the factorisations take.
for_solving(A) = retyped(field_type(eltype(A)), Int, compressed(A))
