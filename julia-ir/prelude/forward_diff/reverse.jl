# Zygote's pullbacks of dual numbers, which is forward mode over reverse mode.
#
# The tape sees each part of a dual number as a float of its own. The cotangent of an argument's
# value under `value(y)` is the pullback. Its slope is the cotangent of that same value under the
# slope of `dy * y`.

Zygote.prepared(x::Dual) = float(x)
Zygote.prepared(A::Array{<:Dual}) = float(eltype(A)) === eltype(A) ? A : map(float, A)
Zygote.projected(x::Dual, dx::NamedTuple) = Zygote.projected(x.value, dx.value)
Zygote.projected(A::Array{<:Dual}, dA::Array) = map(Zygote.projected, A, dA)

# The type of dual number that is outermost in `x`, or `nothing`.
outermost(x) = x isa Union{Real,AbstractArray} && eltype(x) <: Dual ? eltype(x) : nothing
outermost(items::AnyTuple) = fold_tuple(outer_dual, nothing, map(outermost, Core.fields(items)))
outer_dual(A, B) =
    A === nothing ? B : B === nothing || outer_tag(tagtype(A), tagtype(B)) === tagtype(A) ? A : B

# `f` of the corresponding numbers in values of one form.
each_number(f, x, others...) = x
each_number(f, x::Number, others...) = f(x, others...)
each_number(f, x::Union{AbstractArray,AnyTuple}, others...) =
    map((parts...) -> each_number(f, parts...), x, others...)

function Zygote.pulled_back(back::Function, y, dy)
    D = outermost((y, dy))
    D === nothing && return back(y, dy)
    T = tagtype(D)
    values(x) = each_number(x -> value_under(T, x), x)
    slopes(x, k) = each_number(x -> slope_under(T, x, k), x)
    along(k) = Zygote.pulled_back(back, (values(y), slopes(y, k)), (slopes(dy, k), values(dy)))
    plain = Zygote.pulled_back(back, values(y), values(dy))
    return each_number((x, parts...) -> dual(T, x, parts), plain, ntuple(along, npartials(D))...)
end
