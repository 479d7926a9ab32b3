mutable struct Ring
    value::Int
    next::Union{Nothing,Ring}
end

function copied_ring(n::Int)
    a = Ring(n, nothing)
    a.next = Ring(2, a)
    b = deepcopy(a)
    b.next.next.value += 10
    return a.value, b.value, b.next.next === b, b.next === a.next
end

mutable struct Folder
    size::Int
    parent::Union{Nothing,Folder}
    children::Vector{Folder}
end

function copied_tree(n::Int)
    root = Folder(0, nothing, Folder[])
    for k in 1:n
        push!(root.children, Folder(k, nothing, Folder[]))
        root.children[k].parent = root
    end
    other = deepcopy(root)
    other.children[1].parent.size = 7
    return root.size, other.size, all(child -> child.parent === other, other.children)
end

#? copied_ring(1)
#? copied_tree(3)
