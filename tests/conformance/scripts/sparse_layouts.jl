using SparseArrays

function layouts()
    A = SparseMatrixCSC(3, 2, [1, 3, 4], [1, 3, 2], [4.0, -5.25, 1 / 3])
    println(A)
    display(A)
    display(SparseVector(11, [2, 11], [10.25, -1 / 3]))
    display(SparseMatrixCSC(17, 2, [1, 3, 4], [1, 8, 17], A.nzval))
end

layouts()
