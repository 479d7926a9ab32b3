# The text of structured matrices.

Base.is_structural_zero(::Diagonal, i, j) = i != j
Base.is_structural_zero(A::Bidiagonal, i, j) = i != j && j - i != (A.is_upper ? 1 : -1)
Base.is_structural_zero(::Union{Tridiagonal,SymTridiagonal}, i, j) = abs(i - j) > 1
Base.is_structural_zero(::Union{UpperTriangular,UnitUpperTriangular}, i, j) = i > j
Base.is_structural_zero(::Union{LowerTriangular,UnitLowerTriangular}, i, j) = i < j

call_text(name, context, arguments...) =
    Core.string(name, "(", comma_separated(map(x -> shown(x, naming(context, Any)), arguments)), ")")

Base.default_text(A::Diagonal, context) = call_text("Diagonal", context, A.diag)
Base.default_text(A::Bidiagonal, context) =
    call_text("Bidiagonal", context, A.dv, A.ev, A.is_upper ? :U : :L)
Base.default_text(A::Tridiagonal, context) = call_text("Tridiagonal", context, A.dl, A.d, A.du)
Base.default_text(A::SymTridiagonal, context) = call_text("SymTridiagonal", context, A.dv, A.ev)
Base.printed(J::UniformScaling) = struct_text(J, (;))
Base.displayed(J::UniformScaling, context) =
    string(typeof(J), "\n", J.λ isa Complex ? string("(", J.λ, ")") : string(J.λ), "*I")
