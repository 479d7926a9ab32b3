# An order of elimination that keeps the factors sparse: approximate minimum degree, after Amestoy,
# Davis and Duff.
#
# An eliminated variable becomes an *element*, which stands for the clique of its neighbours.
# Variables with the same neighbours are merged, and `weight` counts those that one stands for.

struct Elimination
    # From `start[i]` on, a variable has `count[i]` neighbours here, its `elements[i]` first.
    links::Vector{Int}
    start::Vector{Int}
    count::Vector{Int}
    elements::Vector{Int}
    # For an element, `start` and `count` give its variables in this list.
    members::Growing{Int}
    weight::Vector{Int}
    # For an element, the weight of its variables.
    degree::Vector{Int}
    # The element that absorbed an element, or what a variable was merged into.
    parent::Vector{Int}
    # The latest pivot that reached each, and how much of an element lies outside that pivot's.
    reached::Vector{Int}
    outside::Vector{Int}
end

# Doubly linked lists of variables, one for each key from 0 up.
struct Buckets
    head::Vector{Int}
    next::Vector{Int}
    previous::Vector{Int}
end

empty_buckets(n) = Buckets(zeros(Int, n + 1), zeros(Int, n), zeros(Int, n))

function link!(buckets, key, i)
    following = buckets.head[key+1]
    buckets.head[key+1], buckets.next[i], buckets.previous[i] = i, following, 0
    following > 0 && (buckets.previous[following] = i)
    return nothing
end

function unlink!(buckets, key, i)
    before, after = buckets.previous[i], buckets.next[i]
    before > 0 ? (buckets.next[before] = after) : (buckets.head[key+1] = after)
    after > 0 && (buckets.previous[after] = before)
    return nothing
end

entries_of(state, i) = state.start[i]:state.start[i]+state.count[i]-1

# For a matrix with a symmetric pattern. A variable with very many neighbours is left until last.
function minimum_degree_order(G)
    n, blank = G.n, () -> zeros(Int, G.n)
    state = Elimination(copy(G.rowval), copy(G.colptr), blank(), blank(), growing(Int, nnz(G)),
        blank(), blank(), blank(), blank(), blank())
    (; weight, degree) = state
    waiting, alike, marks = empty_buckets(n), empty_buckets(n), blank()
    pivots, widths = growing(Int, n), blank()
    remaining, least = 0, 0
    for i in 1:n
        state.count[i] = degree[i] = length(nzrange(G, i))
        degree[i]^2 <= 100n && (weight[i] = 1; remaining += 1; link!(waiting, degree[i], i))
    end
    while remaining > 0
        while waiting.head[least+1] == 0
            least += 1
        end
        p = waiting.head[least+1]
        unlink!(waiting, least, p)
        widths[p], weight[p] = weight[p], 0
        add!(pivots, p)
        form_element!(state, waiting, p)
        widths[p] += update_neighbours!(state, alike, p)
        merge_alike!(state, alike, marks, p)
        remaining -= widths[p]
        for k in entries_of(state, p)
            i = state.members.items[k]
            weight[i] > 0 || continue
            degree[i] = min(degree[i] + degree[p], remaining) - weight[i]
            link!(waiting, degree[i], i)
            least = min(least, degree[i])
        end
    end
    return subtrees_together(state.parent, contents(pivots), widths)
end

# The pivot absorbs its elements, and takes their variables and its own.
function form_element!(state, waiting, p)
    (; links, members, weight, degree, reached) = state
    first_member, total = members.count + 1, 0
    for k in entries_of(state, p)
        neighbour = links[k]
        is_element = k < state.start[p] + state.elements[p]
        is_element && state.parent[neighbour] != 0 && continue
        for place in (is_element ? entries_of(state, neighbour) : k:k)
            i = is_element ? members.items[place] : neighbour
            weight[i] > 0 && reached[i] != p || continue
            reached[i] = p
            total += weight[i]
            add!(members, i)
            unlink!(waiting, degree[i], i)
        end
        is_element && (state.parent[neighbour] = p)
    end
    state.start[p], state.count[p] = first_member, members.count + 1 - first_member
    degree[p] = total
    return nothing
end

# Prunes the lists of the new element's variables, and bounds their degrees outside it. Gives the
# weight of those that have no other neighbours, which are eliminated with the pivot.
function update_neighbours!(state, alike, p)
    (; links, start, elements, weight, degree, parent, reached, outside) = state
    members, eliminated = state.members.items, 0
    for place in entries_of(state, p)
        i = members[place]
        for k in start[i]:start[i]+elements[i]-1
            e = links[k]
            outside[e] = (reached[e] == p ? outside[e] : degree[e]) - weight[i]
            reached[e] = p
        end
    end
    for place in entries_of(state, p)
        i = members[place]
        free, beyond = start[i], 0
        for k in start[i]:start[i]+elements[i]-1
            e = links[k]
            parent[e] == 0 && outside[e] == 0 && (parent[e] = p)
            parent[e] == 0 && (links[free] = e; free += 1; beyond += outside[e])
        end
        first_variable = free
        for k in start[i]+elements[i]:last(entries_of(state, i))
            j = links[k]
            weight[j] > 0 && reached[j] != p && (links[free] = j; free += 1; beyond += weight[j])
        end
        if beyond == 0
            eliminated += weight[i]
            parent[i], weight[i] = p, 0
        else
            # There is room, since the pivot or one of its elements has left the list.
            links[free] = links[first_variable]
            links[first_variable] = links[start[i]]
            links[start[i]] = p
            elements[i], state.count[i] = first_variable - start[i] + 1, free - start[i] + 1
            degree[i] = min(degree[i], beyond)
            link!(alike, signature(state, i), i)
        end
    end
    degree[p] -= eliminated
    return eliminated
end

function signature(state, i)
    total = 0
    for k in entries_of(state, i)
        total += state.links[k]
    end
    return total % length(state.weight)
end

# Variables with equal lists have equal signatures.
function merge_alike!(state, alike, marks, p)
    (; links, weight) = state
    for place in entries_of(state, p)
        member = state.members.items[place]
        weight[member] > 0 || continue
        key = signature(state, member)
        i, alike.head[key+1] = alike.head[key+1], 0
        while i > 0 && alike.next[i] > 0
            foreach(k -> (marks[links[k]] = 1), entries_of(state, i))
            j = weight[i] > 0 ? alike.next[i] : 0
            while j > 0
                is_same = weight[j] > 0 && state.count[j] == state.count[i]
                for k in entries_of(state, j)
                    is_same = is_same && marks[links[k]] == 1
                end
                is_same && (weight[i] += weight[j]; weight[j] = 0; state.parent[j] = i)
                j = alike.next[j]
            end
            foreach(k -> (marks[links[k]] = 0), entries_of(state, i))
            i = alike.next[i]
        end
    end
end

# An order with the same fill, in which each element follows right after those that it absorbed.
function subtrees_together(parent, pivots, widths)
    n = length(parent)
    sizes, free, own, order, placed = copy(widths), zeros(Int, n), zeros(Int, n), zeros(Int, n), 0
    for p in pivots
        parent[p] > 0 && (sizes[parent[p]] += sizes[p])
    end
    for k in length(pivots):-1:1
        p = pivots[k]
        stop = parent[p] > 0 ? free[parent[p]] : placed + sizes[p]
        parent[p] > 0 ? (free[parent[p]] -= sizes[p]) : (placed += sizes[p])
        free[p] = own[p] = stop - widths[p]
    end
    for i in 1:n
        p = i
        while p > 0 && widths[p] == 0
            p = parent[p]
        end
        order[p > 0 ? (own[p] += 1) : (placed += 1)] = i
    end
    return order
end
