# The text of structured matrices and factorisations.

Base.is_structural_zero(::Diagonal, i, j) = i != j
Base.is_structural_zero(A::Bidiagonal, i, j) = i != j && j - i != (A.is_upper ? 1 : -1)
Base.is_structural_zero(::Union{Tridiagonal,SymTridiagonal}, i, j) = abs(i - j) > 1
Base.is_structural_zero(::Union{UpperTriangular,UnitUpperTriangular}, i, j) = i > j
Base.is_structural_zero(::Union{LowerTriangular,UnitLowerTriangular}, i, j) = i < j

Base.default_text(A::Diagonal, context) = call_text("Diagonal", context, A.diag)
Base.default_text(A::Bidiagonal, context) =
    call_text("Bidiagonal", context, A.dv, A.ev, A.is_upper ? :U : :L)
Base.default_text(A::Tridiagonal, context) = call_text("Tridiagonal", context, A.dl, A.d, A.du)
Base.default_text(A::SymTridiagonal, context) = call_text("SymTridiagonal", context, A.dv, A.ev)
Base.printed(J::UniformScaling) = struct_text(J, (;))
Base.displayed(J::UniformScaling, context) =
    string(typeof(J), "\n", J.λ isa Complex ? string("(", J.λ, ")") : string(J.λ), "*I")

# Julia's type, which has more parameters than ours, and then each part under its title.
titled_parts(name, parameters, context, parts...) = Core.string(name, "{", listed(parameters), "}",
    map(part -> string("\n", part.first, ":\n", made(displayed(part.second, context))), parts)...)

Base.displayed(F::Eigen{T,V}, context) where {T,V} = titled_parts("Eigen",
    (T, V, Matrix{T}, Vector{V}), context, "values" => F.values, "vectors" => F.vectors)
Base.default_text(F::Eigen{T,V}, context) where {T,V} = call_text(
    string("Eigen{", listed((T, V, Matrix{T}, Vector{V})), "}"), context, F.values, F.vectors)
Base.printed(F::Eigen) = default_text(F, (;))
Base.displayed(F::SVD{T,R}, context) where {T,R} = titled_parts("SVD", (T, R, Matrix{T}, Vector{R}),
    context, "U factor" => F.U, "singular values" => F.S, "Vt factor" => F.Vt)
Base.displayed(F::LU{T}, context) where {T} =
    titled_parts("LU", (T, Matrix{T}, Vector{Int}), context,
    "L factor" => getproperty(F, :L), "U factor" => getproperty(F, :U))
Base.displayed(F::Cholesky{T}, context) where {T} = made(
    F.is_upper ?
        titled_parts("Cholesky", (T, Matrix{T}), context, "U factor" => getproperty(F, :U)) :
    titled_parts("Cholesky", (T, Matrix{T}), context, "L factor" => getproperty(F, :L)))
