# The text of sparse arrays.

Base.default_text(A::SparseMatrixCSC, context) =
    call_text("sparse", context, findnz(A)..., A.m, A.n)
Base.default_text(v::SparseVector, context) = call_text("sparsevec", context, findnz(v)..., v.n)
Base.default_text(A::TurnedSparse, context) =
    call_text(A isa Adjoint ? "adjoint" : "transpose", context, A.parent)

function Base.summary(A::Union{Sparse,TurnedSparse})
    sizes = A isa SparseVector ? string(A.n, "-element") : listed(size(A); separator="×")
    noun = nnz(A) == 1 ? "entry" : "entries"
    return string(sizes, " ", typeof(A), " with ", nnz(A), " stored ", noun)
end

Base.is_structural_zero(A::SparseMatrixCSC, i, j) = !located(A, i, j)[2]
Base.is_structural_zero(A::TurnedSparse, i, j) = is_structural_zero(A.parent, j, i)
Base.is_structural_zero(A::SparseMirror, i, j) =
    (i <= j) == A.is_upper ? is_structural_zero(A.data, i, j) : is_structural_zero(A.data, j, i)

function Base.displayed(v::SparseVector, context)
    bytes, width = add_text!(UInt8[], summary(v) * (nnz(v) > 0 ? ":" : "")), ndigits(v.n)
    for k in 1:nnz(v)
        x = shown(v.nzval[k], compacted(context))
        add_text!(bytes, string("\n  [", rpad(string(v.nzind[k]), width), "]  =  ", x))
    end
    return Core.from_bytes(bytes)
end

function Base.displayed(A::Union{SparseMatrixCSC,TurnedSparse}, context)
    isempty(A) && return made(summary(A))
    max(size(A)...) < 16 && return made(rows_text(A, context))
    return made(summary(A) * ":" * pattern_picture(compressed(A)))
end

# Braille letters, of four dots by two. Beyond 80 rows or columns, a dot stands for several entries.
function pattern_picture(A)
    scale = min(1.0, 80 / A.m, 80 / A.n)
    height, width = max(floor(Int, scale * A.m), 8), max(floor(Int, scale * A.n), 4)
    dot_at(index, size, dots) = round(Int, (index - 1) * ((dots - 1) / max(size - 1, 1)) + 1) - 1
    letters, bytes = fill(0x2800, cld(height, 4), cld(width, 2)), UInt8[]
    each_stored(A) do i, j, _
        down, across = dot_at(i, A.m, height), dot_at(j, A.n, width)
        bit = down % 4 == 3 ? 6 + across % 2 : down % 4 + 3 * (across % 2)
        letters[down÷4+1, across÷2+1] |= 0x0001 << bit
    end
    for line in 1:size(letters, 1)
        left, right = line == 1 ? ('⎡', '⎤') : line == size(letters, 1) ? ('⎣', '⎦') : ('⎢', '⎥')
        add_text!(bytes, string("\n", left, join(Char(code) for code in letters[line, :]), right))
    end
    return Core.from_bytes(bytes)
end
