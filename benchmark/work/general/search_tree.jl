mutable struct Node
    key::Float64
    size::Int
    left::Union{Nothing,Node}
    right::Union{Nothing,Node}
end

size_of(node) = node === nothing ? 0 : node.size

function with_key(node, key)
    node === nothing && return Node(key, 1, nothing, nothing)
    node.size += 1
    if key < node.key
        node.left = with_key(node.left, key)
    else
        node.right = with_key(node.right, key)
    end
    return node
end

function count_below(node, key)
    count = 0
    while node !== nothing
        if key <= node.key
            node = node.left
        else
            count += size_of(node.left) + 1
            node = node.right
        end
    end
    return count
end

function search_tree(keys::Vector{Float64})
    root, inversions = nothing, 0
    for key in keys
        inversions += size_of(root) - count_below(root, key)
        root = with_key(root, key)
    end
    return inversions
end

inputs() = (rand(300_000),)
