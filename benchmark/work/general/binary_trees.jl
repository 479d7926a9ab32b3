struct Tree
    left::Union{Nothing,Tree}
    right::Union{Nothing,Tree}
end

grow(depth) = depth == 0 ? Tree(nothing, nothing) : Tree(grow(depth - 1), grow(depth - 1))
nodes(::Nothing) = 0
nodes(tree::Tree) = 1 + nodes(tree.left) + nodes(tree.right)

binary_trees(depths::Vector{Int}) = sum(depth -> nodes(grow(depth)), depths)

inputs() = (rand(10:16, 400),)
